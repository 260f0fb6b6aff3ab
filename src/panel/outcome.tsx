// The text that a command or a tool call returned, with its refusal code and the report's labels picked out.
import type { ReactElement } from 'react'
import { BasisTag } from './parts.tsx'
import type { Words } from './i18n/words.ts'

const FENCE = /^`{3,}$/
const MARKED = /^(\s*)(?:\[(measured|observed|claim|derived)\] |(?:Error: )?\[([A-Z_]+)\] )?(.*)$/s

export function Outcome({ text, shown, words }: { text: string; shown: number; words: Words }): ReactElement {
  const lines = text
    .trim()
    .split('\n')
    .filter((line) => !FENCE.test(line))
    .map((line, index) => {
      const [, indent = '', basis, code, rest] = MARKED.exec(line) ?? []
      return (
        <div key={index} className="dtw-line" style={{ paddingLeft: Math.min(indent.length, 8) * 6 }}>
          {basis && <BasisTag basis={basis} named={words.named} />}
          {code && <span className="dtw-code">{code}</span>}
          {(basis || code) && ' '}
          {rest}
        </div>
      )
    })
  return (
    <div className="dtw-outcome">
      {lines.length <= shown + 1 ? (
        lines
      ) : (
        <>
          {lines.slice(0, shown)}
          <details>
            <summary>{words.t('card.rest', { n: lines.length - shown })}</summary>
            {lines.slice(shown)}
          </details>
        </>
      )}
    </div>
  )
}
