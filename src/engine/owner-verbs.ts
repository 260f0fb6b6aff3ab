// The owner's verbs. The slash commands, the command line, the panel's cards and the docs all derive from this table,
// and src/actions/owner/verbs.ts does not compile until it carries each one out. It imports nothing, so all can load it.

export interface OwnerVerb {
  summary: string
  /** Its arguments. */
  hint: string
}

export const OWNER_VERBS = {
  approve: { summary: 'Approve a waiting decision', hint: '[id] [once | waive]' },
  reject: { summary: 'Reject a waiting decision', hint: '[id] [why]' },
  pause: { summary: 'Pause the campaign or one member', hint: '[member]' },
  resume: { summary: 'Carry on after a restart or a pause', hint: '[member]' },
  budget: { summary: 'Show or change the limits', hint: '[spawns=40 parallel=2 tokens=2m]' },
  say: { summary: 'Leave a member a message', hint: '<member> <text>' },
  reassign: { summary: 'Hand a milestone to a fresh worker, or another model', hint: '<id> [model]' },
  fail: { summary: 'Give a milestone up and shelve its edits', hint: '<id> [why]' },
  undo: { summary: 'Reverse an accepted milestone', hint: '<id> [confirm]' },
  end: { summary: 'Stop the campaign and archive it', hint: '[confirm]' },
} satisfies Record<string, OwnerVerb>

export type VerbName = keyof typeof OWNER_VERBS

export const VERB_NAMES = Object.keys(OWNER_VERBS) as VerbName[]

export const isVerbName = (word: string): word is VerbName => Object.hasOwn(OWNER_VERBS, word)

export const slashCommand = (verb: VerbName, ...words: (string | undefined)[]): string =>
  [`/teamwork-${verb}`, ...words].filter(Boolean).join(' ')
