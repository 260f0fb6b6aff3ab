// Finds the option that a mistyped word was meant to be. It only suggests; callers decide what to do with it.
import { distance } from 'fastest-levenshtein'

/** What other tools call the same thing. No edit distance finds these. */
const SYNONYMS: Record<string, string[]> = {
  blocked_by: ['depends_on', 'dependencies', 'deps', 'after', 'needs'],
  deliverable: ['description', 'task', 'goal'],
  acceptance: ['acceptance_criteria', 'criteria'],
  owner_role: ['owner', 'author', 'role'],
  verified_by: ['verifier', 'verifiers', 'reviewer', 'reviewers'],
  routes: ['candidates', 'approaches'],
  result: ['verdict'],
  rights: ['tools', 'permissions'],
  steps: ['max_turns', 'max_steps', 'turns'],
  text: ['message'],
  file: ['path'],
}
const LONGEST_WORD = 64

const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, '')

function slipsAllowedIn({ length }: string): number {
  if (length <= 3) return 1
  return length <= 9 ? 2 : 3
}

/** The option that a word was most likely meant to be, if any is close. */
export function nearest(written: string, options: Iterable<string>): string | undefined {
  const word = plain(written.slice(0, LONGEST_WORD))
  const all = [...options]
  const slips = slipsAllowedIn(word)
  const [closest] = all
    .map((option) => ({ option, away: distance(word, plain(option)) }))
    .filter(({ option, away }) => away <= slips && away < option.length / 2 + 0.5)
    .toSorted((a, b) => a.away - b.away)
  const synonym = all.find((option) => Object.hasOwn(SYNONYMS, option) && SYNONYMS[option]?.map(plain).includes(word))
  return closest?.away === 0 ? closest.option : (synonym ?? closest?.option)
}

/** A question to append to a refusal, or nothing. */
export function didYouMean(written: string, options: Iterable<string>): string {
  const meant = nearest(written, options)
  return meant === undefined ? '' : ` (did you mean ${JSON.stringify(meant)}?)`
}
