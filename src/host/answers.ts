import { z } from 'zod'
import type { ToolCall, ToolResult } from './types.ts'

const asked = z.object({ questions: z.array(z.object({ id: z.string(), question: z.string() })) })
const answered = z.object({
  answers: z.array(z.object({ id: z.string(), selected: z.array(z.string()), custom: z.string().optional() })),
})

/** What the user answered to the host's question tool, each with its question. */
export function answersIn({ name, arguments: input }: ToolCall, { value }: ToolResult): string[] {
  if (name !== 'ask_user_question') return []
  const { questions = [] } = asked.safeParse(input).data ?? {}
  const { answers = [] } = answered.safeParse(value).data ?? {}
  return answers.map(({ id, selected, custom = [] }) => {
    const question = questions.find((each) => each.id === id)?.question ?? id
    return `Asked ${JSON.stringify(question)}: ${selected.concat(custom).join('; ')}`
  })
}
