// Named ways of running a team. Each only fills in fields of the plan, which the owner sees.
import type { Integrity, Pattern, Permissions, Plan, Presets, Tier } from '../events.ts'

export interface PatternPreset {
  summary: string
  verified_by?: string[]
  rounds?: number
  parallel?: number
  integrity?: Integrity
  /** Added to the first message of each author, and of each verifier. */
  author?: string
  verifier?: string
}

export const PATTERNS: Record<Pattern, PatternPreset> = {
  'distributed-coding': {
    summary: 'Workers build separate files at once, and a critic judges each milestone.',
  },
  'iterative-coding': {
    summary: 'One artefact is improved over at most 8 rounds, each judged by a critic and an auditor.',
    verified_by: ['critic', 'auditor'],
    rounds: 8,
    parallel: 1,
    author: 'This goes in rounds. Make one measured improvement at a time, and keep what earlier rounds gained.',
    verifier: 'This goes in rounds. Send it back while it is short of its acceptance, and name the next improvement.',
  },
  'document-review': {
    summary:
      'Each milestone needs acceptance text, its citations are verified, and a critic and a challenger judge it.',
    verified_by: ['critic', 'challenger'],
    verifier: 'Check each statement against its source, and that a reader new to the subject can follow it.',
  },
  'math-proof': {
    summary: 'A challenger attacks the argument and an auditor reproduces it, under benchmark integrity.',
    verified_by: ['challenger', 'auditor'],
    integrity: 'benchmark',
    author: 'State every assumption and justify every step. Examples that you made up prove nothing.',
    verifier: 'Look for a counterexample, a hidden assumption, or a step that is asserted and not shown.',
  },
  'self-verification': {
    summary:
      'A second worker derives each result by another route, unseen by its author; the verifiers compare the two.',
    verified_by: ['challenger', 'auditor'],
    verifier: 'Compare the work with the independent derivation. Where they differ, find out which is wrong.',
  },
  research: {
    summary: 'The source stays read-only, each file:line citation is verified, and the findings merge into one report.',
    verified_by: ['critic', 'challenger'],
    author: 'The source is read-only. Give each finding its evidence, and say what you looked at and found sound.',
    verifier: 'Open the cited lines. A finding that they do not support is a defect, and so is a plain omission.',
  },
  tournament: {
    summary: 'Candidates work in copies of their own; each is checked and challenged, and the winner is applied.',
    verified_by: ['critic', 'auditor'],
  },
}

export const DEFAULT_PATTERN: Pattern = 'distributed-coding'

export const patternOf = ({ pattern }: Presets): Pattern => pattern ?? DEFAULT_PATTERN
export const presetOf = (presets: Presets): PatternPreset => PATTERNS[patternOf(presets)]
export const integrityOf = ({ integrity }: Presets): Integrity => integrity ?? 'development'

const DEFAULT_ROUNDS = 3

/** The attempts that a milestone gets before it is parked. */
export const roundsOf = (plan: Pick<Plan, 'rounds'> | undefined): number => plan?.rounds ?? DEFAULT_ROUNDS

export const CANDIDATE_VERIFIERS = ['empirical-challenger']

export interface TierPreset extends Presets {
  name: string
  summary: string
  spawns: number
  parallel: number
  scrutiny: string[]
  vet: boolean
}

export const TIERS: Record<Tier, TierPreset> = {
  L1: {
    name: 'agile',
    summary: 'A worker and a critic.',
    mode: 'quick',
    spawns: 4,
    parallel: 1,
    scrutiny: [],
    vet: false,
  },
  L2: {
    name: 'standard',
    summary: 'An auditor also reproduces each milestone, and a success-auditor judges the whole.',
    mode: 'standard',
    spawns: 12,
    parallel: 2,
    scrutiny: ['auditor'],
    vet: false,
  },
  L3: {
    name: 'adversarial',
    summary: 'The sentinel vets the plan, review is strict, and each milestone is challenged by experiment.',
    mode: 'strict',
    spawns: 32,
    parallel: 4,
    scrutiny: ['empirical-challenger'],
    vet: true,
  },
}

const INSTALLING = `npm install; npm i; npm add; pnpm add; yarn add; bun add; pip install; pip3 install; uv add; uv pip install;
  poetry add; cargo add; go get; gem install; dotnet add`

export const INTEGRITY: Record<Integrity, { rule?: string; scrutiny: string[]; denied?: string[] }> = {
  development: { scrutiny: [] },
  demo: {
    rule: 'Integrity is demo: the result must work from a clean copy, with no mock, canned output or manual step.',
    scrutiny: ['auditor'],
  },
  benchmark: {
    rule: 'Integrity is benchmark: add no dependency, generate no fixture, and fix no expected value after seeing a result.',
    scrutiny: ['challenger', 'auditor'],
    denied: INSTALLING.split(';').map((command) => command.trim()),
  },
}

export const checksCitations = (pattern: Pattern | undefined): boolean =>
  pattern === 'research' || pattern === 'document-review'

export const isVetted = ({ vet, tier }: Plan): boolean => vet ?? (tier !== undefined && TIERS[tier].vet)

/** What the plan or `init` names wins over what a tier, a pattern or a template implies. */
export function settledPresets(named: Presets, atInit: Presets, template: Presets = {}): Presets {
  const tier = named.tier ?? atInit.tier ?? template.tier
  const pattern = named.pattern ?? atInit.pattern ?? template.pattern
  return {
    tier,
    pattern,
    mode: named.mode ?? atInit.mode ?? (tier && TIERS[tier].mode) ?? template.mode,
    integrity: named.integrity ?? atInit.integrity ?? presetOf({ pattern }).integrity ?? template.integrity,
  }
}

export function withIntegrityBans(permissions: Permissions | undefined, presets: Presets): Permissions | undefined {
  const { denied } = INTEGRITY[integrityOf(presets)]
  if (!denied) return permissions
  const deny = [...new Set([...(permissions?.commands?.deny ?? []), ...denied])]
  return { ...permissions, commands: { ...permissions?.commands, deny } }
}

/** A plan's permissions, without those that only its integrity level brought. */
export function withoutIntegrityBans(plan: Plan): Permissions | undefined {
  const { permissions } = plan
  const { denied } = INTEGRITY[integrityOf(plan)]
  if (!denied) return permissions
  const deny = permissions?.commands?.deny?.filter((command) => !denied.includes(command))
  return { ...permissions, commands: { ...permissions?.commands, deny } }
}
