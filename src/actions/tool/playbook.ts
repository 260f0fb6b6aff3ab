// Views of the playbook, which need no campaign: roles, patterns, tiers, and a first draft of a plan.
import { join } from 'node:path'
import { z } from 'zod'
import { prose, shortName } from '../../base/fields.ts'
import { STATE_FOLDER } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { fenced, lines, oneLine, paragraphs } from '../../base/text.ts'
import { requireOpen } from '../../engine/campaign/ending.ts'
import { pendingPlan } from '../../engine/decisions/queue.ts'
import { pattern as patternName, type Role } from '../../engine/events.ts'
import { decompose as draftOf, templateFor } from '../../engine/plan/draft-from-template.ts'
import { absenceOf, namedRole, type Playbook } from '../../engine/plan/playbook.ts'
import { INTEGRITY, PATTERNS, TIERS } from '../../engine/plan/presets.ts'
import { recommendTier, suggestPattern } from '../../engine/plan/suggest-preset.ts'
import type { State } from '../../engine/state.ts'
import { requireKind } from '../../engine/team/actors.ts'
import { closingCallFor, FINAL_AUDITOR, seatFor } from '../../engine/team/roles.ts'
import { roleLine } from '../../engine/views/plan-text.ts'
import { loadPlaybook, PACKAGE_ROOT, PROJECT_FOLDER, promptOf } from '../../runtime/playbook/load.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import { surveyRepository } from '../../workspace/survey.ts'
import { action, EVERYONE, ROOTS, sceneOf, view, type Action, type Scene } from './define.ts'

const listedFor = ['lead'] as const

const playbookOf = ({ root, ceiling }: Scene): Playbook => loadPlaybook(root, ceiling)

export const mistakesText = ({ mistakes }: Playbook): string =>
  lines(...mistakes.map(({ text }) => `Not loaded: ${text}`))

/** The job that a view is asked about: the one given, or else the campaign's. */
function jobOf(given: string | undefined, { state }: Scene, field: string, example: string): string {
  const job = given ?? state?.objective
  if (job !== undefined) return job
  throw new Refusal(
    'BAD_INPUT',
    `${field}: missing, and there is no campaign to take it from.`,
    `For example: ${example}`,
  )
}

function rolesText(playbook: Playbook): string {
  const describe = ({ name, kind, description, project }: Role): string =>
    `${name} (${kind}${project ? ", this project's" : ''}): ${oneLine(description)}`
  const sorted = [...playbook.roles.values()].toSorted((a, b) => a.kind.localeCompare(b.kind))
  return paragraphs(lines(...sorted.map(describe)), mistakesText(playbook))
}

const roles = view({
  name: 'roles',
  summary: 'List the roles.',
  callers: EVERYONE,
  listedFor,
  input: z.object({}),
  example: '{"action":"roles"}',
  show: (_input, scene) => rolesText(playbookOf(scene)),
})

const role = view({
  name: 'role',
  aliases: { name: 'role' },
  summary: "Show a role's rights and prompt.",
  callers: EVERYONE,
  listedFor,
  input: z.object({ role: shortName.optional() }),
  example: '{"action":"role","role":"critic"}',
  show(input, scene) {
    const playbook = playbookOf(scene)
    const name = input.role ?? scene.member?.role
    if (name === undefined) return rolesText(playbook)
    const rules = namedRole(playbook, name)
    const own = { ...playbook, mistakes: playbook.mistakes.filter((each) => each.name === rules.name) }
    return paragraphs(
      lines(roleLine(rules), oneLine(rules.description)),
      `It finishes with ${closingCallFor(rules, seatFor(rules, rules.name === FINAL_AUDITOR))}`,
      fenced(promptOf(rules)),
      mistakesText(own),
    )
  },
})

const patterns = view({
  name: 'patterns',
  summary: 'List the patterns, tiers, integrity levels and templates that a plan can name.',
  callers: EVERYONE,
  listedFor,
  input: z.object({}),
  example: '{"action":"patterns"}',
  show(_input, scene) {
    const playbook = playbookOf(scene)
    return paragraphs(
      lines('Patterns:', ...Object.entries(PATTERNS).map(([name, { summary }]) => `${name}: ${summary}`)),
      lines('Tiers:', ...Object.entries(TIERS).map(([id, { name, summary }]) => `${id} (${name}): ${summary}`)),
      lines(
        'Integrity:',
        ...Object.entries(INTEGRITY).map(
          ([name, { rule }]) => rule ?? `Integrity is ${name}: the default; shortcuts are allowed if disclosed.`,
        ),
      ),
      lines(
        'Templates:',
        ...[...playbook.templates.values()].map(({ name, description }) => `${name}: ${oneLine(description)}`),
      ),
      mistakesText(playbook),
    )
  },
})

function patternText(state: State | undefined, suggest: string | boolean | undefined): string {
  const current =
    (state && (state.approved?.plan ?? pendingPlan(state)?.plan ?? state.presets).pattern) ?? 'distributed-coding'
  const ownJob = suggest === true ? state?.objective : undefined
  const job = typeof suggest === 'string' ? suggest : ownJob
  const suggested = job !== undefined && suggestPattern(job)
  return lines(
    suggested && `Suggested: ${suggested.pattern}, since ${suggested.reason}. ${PATTERNS[suggested.pattern].summary}`,
    typeof suggest !== 'string' &&
      `${state ? "This campaign's pattern is" : 'There is no campaign; the default pattern is'} ${current}. ${PATTERNS[current].summary}`,
  )
}

const patternFields = {
  name: 'pattern',
  aliases: { task: 'suggest', objective: 'suggest', pattern: 'set' },
  summary: 'Show the pattern, suggest one for a job, or set it for the plans to come.',
  callers: ROOTS,
  example: '{"action":"pattern","suggest":"Speed up the CSV parser"}',
}
const suggest = z.union([prose, z.boolean()]).optional().describe('A job, or true for this one')
const patternView = view({
  ...patternFields,
  input: z.object({ suggest }),
  show: (input, { state }) => patternText(state, input.suggest),
})

const pattern: Action = {
  view: patternView.view,
  ...action({
    ...patternFields,
    input: z.object({ suggest, set: patternName.optional() }),
    run({ set, suggest: job }, call) {
      const { campaign, agent } = call
      if (set === undefined) return patternText(sceneOf(call).state, job)
      campaign.commit((state) => {
        requireKind(campaign.actorOf(agent, state), ['lead'], 'set the pattern')
        requireOpen(state)
        requireNoOtherDriver(state)
        if (!state.approved) return [{ type: 'presets-chosen', presets: { pattern: set } }]
        throw new Refusal(
          'GATE_CLOSED',
          'The pattern is part of the approved plan.',
          `Send a new plan with "pattern":"${set}".`,
        )
      })
      const waiting = pendingPlan(campaign.current()) && 'The plan that waits keeps its own; send it again.'
      return lines(`The pattern is ${set}. ${PATTERNS[set].summary}`, waiting)
    },
  }),
}

const tier = view({
  name: 'tier',
  aliases: { objective: 'task' },
  summary: 'Recommend how much of a team a job needs.',
  callers: ROOTS,
  input: z.object({
    task: prose.optional(),
    files: z
      .union([z.array(z.string()), z.int().min(0)])
      .optional()
      .describe('The files that the job touches, or how many'),
  }),
  example: '{"action":"tier","task":"Fix the rounding bug","files":["src/money.js"]}',
  show({ task, files }, scene): string {
    const count = Array.isArray(files) ? new Set(files).size : files
    const job = jobOf(task ?? (count ? (scene.state?.objective ?? '') : undefined), scene, 'task', tier.example)
    const { tier: id, route, reason } = recommendTier(job, count || undefined)
    const { name, summary, spawns, parallel } = TIERS[id]
    return `${id} (${name}), by the route ${route}, since ${reason}. ${summary} It starts from ${spawns} spawns, ${parallel} at once. Put "tier":"${id}" in the plan to use it.`
  },
})

const decompose = view({
  name: 'decompose',
  aliases: { task: 'objective' },
  summary: "Draft a plan from the repository's folders and its test and lint commands. It is not saved.",
  callers: [...ROOTS, 'planner'],
  input: z.object({ objective: prose.optional(), template: shortName.optional() }),
  example: '{"action":"decompose","template":"bug-fix"}',
  async show(input, scene): Promise<string> {
    const playbook = playbookOf(scene)
    const objective = jobOf(
      input.objective,
      scene,
      'objective',
      '{"action":"decompose","objective":"Fix the rounding bug"}',
    )
    const template =
      input.template === undefined
        ? templateFor(playbook, objective)
        : playbook.templates.get(input.template.toLowerCase())
    if (!template)
      throw new Refusal(
        'BAD_INPUT',
        `template: ${absenceOf(playbook, 'template', input.template ?? '')}.`,
        'Leave it out, and one is chosen.',
      )
    const layout = await surveyRepository(scene.root)
    const chosen = scene.state?.presets.pattern
    const isTournament = (chosen ?? suggestPattern(objective).pattern) === 'tournament'
    return paragraphs(
      `A draft from the template ${template.name}; nothing is saved. Correct its files and write each deliverable in full, then send it. Its checks may pass already, so name a milestone's own test file where you can.`,
      JSON.stringify(
        draftOf(
          objective,
          isTournament && !template.pattern ? { ...template, pattern: 'tournament' } : template,
          layout,
        ),
      ),
      layout.test === undefined &&
        template.pattern !== 'research' &&
        'No test command was found, so add a "check" of your own.',
      template.guidance,
      mistakesText(playbook),
    )
  },
})

const where = view({
  name: 'where',
  summary: 'Show where the plugin, its roles and the records are.',
  callers: ROOTS,
  input: z.object({}),
  example: '{"action":"where"}',
  show: (_input, { root, state }) =>
    lines(
      `Plugin: ${PACKAGE_ROOT}`,
      ...['agents', 'templates', 'skills'].map((folder) => `Built-in ${folder}: ${join(PACKAGE_ROOT, folder)}`),
      `This project's own agents and templates: ${join(root, PROJECT_FOLDER)}`,
      `Records: ${join(root, STATE_FOLDER)}${state ? '' : ' (no campaign)'}`,
      state && `Saved content: ${state.saved}`,
    ),
})

export const playbookActions = [decompose, tier, pattern, patterns, role, roles, where]
