// Reads what the owner typed after "approve" or "reject". Whatever could be read in two ways is refused.
import { Refusal } from '../../base/refusal.ts'
import { oneLine } from '../../base/text.ts'
import { firstWord, isSameName, isSlipFor, plainName, wordsIn, type FirstWord } from '../../base/words.ts'
import { requireOpen } from '../campaign/ending.ts'
import type { Decision } from '../events.ts'
import { milestoneCalled } from '../milestones/naming.ts'
import { milestonesOf, type State } from '../state.ts'
import { noSuchDecision } from './answer.ts'
import type { Answer, ApprovalOption } from './kind.ts'
import { decisionLabel, kindOf, optionOf } from './kinds.ts'
import { milestoneIn, referenceTo } from './queue.ts'

export interface Reading {
  decision: Decision
  answer: Answer
}

const OPTIONS: readonly ApprovalOption[] = ['once', 'waive']

/** Words that only join the items of a list. */
const JOINERS = new Set(['and', 'or', '和', '与', '或', '跟', '及'])

/** A word with a number, such as 7, m2, 2.5, 第7个 or 模块7, and not a clause in Chinese that has one in its middle. */
const NUMBERED = /^第?\P{Script=Han}*\p{Nd}|\p{Nd}$/u
/** An id in words: decision 7, no. 7, 七, 三号, 第七个. */
const SPELLED_OUT =
  /^(?:(?:decision|milestone|number|no\.|id)\s*#?\d|第[一二三四五六七八九十]|[一二三四五六七八九十]+(?:号|\P{L}|$))/u
/** After a number, these make a figure of it. */
const SCALE = /^(?:[十百千万亿]|(?:k|m|thousand|million)(?![\w'-]))/
/** Other ways to say "once". */
const LIKE_ONCE = /\b(?:one|this)[ -](?:time|call)\b|[一本这单此]次/
/** More like a name than a word: API, user_auth, api-v2. */
const CODED = /^[A-Z]{2,}$|[\d_-]/

export function readAnswer(state: State, input: string, approved: boolean): Reading {
  requireOpen(state)
  const { decision, rest } = chosenDecision(state, input.trim(), approved)
  const option = approved ? optionIn(state, decision, rest) : undefined
  const answer: Answer = {
    decision: decision.id,
    approved,
    via: 'command',
    why: option || rest === '' ? undefined : rest,
    once: option === 'once' || undefined,
    waive: option === 'waive' || undefined,
  }
  return { decision, answer }
}

/** The decision that the first word names, or else the only one. */
function chosenDecision(state: State, input: string, approved: boolean): { decision: Decision; rest: string } {
  const first = firstWord(input, (word) => milestoneCalled(state, word) !== undefined)
  const [named, another] = decisionsNamedBy(state, first)
  if (another) throw ambiguity(state, `${shown(first)} could mean several decisions.`, decisionsNamedBy(state, first))
  if (named) {
    if (approved && soleOption(input))
      throw ambiguity(state, `${shown(first)} is both a milestone and an option.`, [named])
    requireNoFigure(state, first)
    requireOneDecision(state, named, first)
    return { decision: named, rest: first.rest }
  }

  const [only, second] = state.decisions.values()
  // Words after a rejection are its reason; after an approval they can only be a mistyped id.
  const isMistyped = approved ? input !== '' && !soleOption(input) : looksLikeId(state, input, first, only)
  if (isMistyped) throw noSuchDecision(state, `No decision ${shown(first)} is waiting.`)
  if (!only) throw noSuchDecision(state, 'No decision is waiting.')
  if (second) throw noSuchDecision(state, 'Several decisions are waiting.')
  return { decision: only, rest: input }
}

/** Also where it stands behind a sign that opens no name, as in <7> or -7. */
const leadingWord = ({ word, rest }: FirstWord): string => word || (wordsIn(rest)[0] ?? '')

const shown = (first: FirstWord): string => JSON.stringify(oneLine(first.mark + first.word || first.rest, 40))

/** After "#" it is a decision's number and nothing else. */
function decisionsNamedBy(state: State, { word, mark }: Pick<FirstWord, 'word' | 'mark'>): Decision[] {
  const milestone = mark === '#' ? undefined : milestoneCalled(state, word)
  const isItsNumber = ({ id }: Decision): boolean => /^\d+$/.test(word) && Number(word) === id
  const isItsMilestone = (decision: Decision): boolean =>
    milestone !== undefined && milestoneIn(decision) === milestone.id
  return [...state.decisions.values()].filter((decision) => isItsNumber(decision) || isItsMilestone(decision))
}

function ambiguity(state: State, cause: string, readings: Decision[]): Refusal {
  const choices = readings.map((decision) => `#${decision.id} (${decisionLabel(decision)})`)
  const example = `"#${readings[0]?.id ?? state.decisionCount}"`
  const nextStep = `Nothing has changed. Name one by its number after "#": ${choices.join(', ')}. In a terminal, quote it: ${example}.`
  return new Refusal('NO_DECISION', cause, nextStep)
}

/** "2 million is enough" does not name decision 2. */
function requireNoFigure(state: State, first: FirstWord): void {
  const isBareNumber = first.mark === '' && /^\d+$/.test(first.word) && first.separator.trim() === ''
  if (isBareNumber && SCALE.test(plainName(first.rest)))
    throw noSuchDecision(state, `${shown(first)} may be part of a figure. Put any reason after a colon.`)
}

/** "2 and 3" is no reason for 2. What follows a colon always is, and "#2 once" is always the option. */
function requireOneDecision(state: State, named: Decision, { mark, rest, separator }: FirstWord): void {
  if (separator.includes(':') || (mark === '#' && soleOption(rest))) return
  const items = wordsIn(rest).filter((word) => !JOINERS.has(word))
  const isItem = (word: string): boolean => /^\d+$/.test(word) || milestoneCalled(state, word) !== undefined
  // A list may be followed by a reason, and a name further into that is only mentioned.
  const others = items.every(isItem) ? items : items.slice(0, 1)
  if (!others.some((word) => decisionsNamedBy(state, { word, mark: '' }).some((other) => other !== named))) return
  throw noSuchDecision(state, 'That names several decisions. Answer each by itself, with any reason after a colon.')
}

/** Whether the first word of a rejection may have been meant as an id, though it names no decision. */
function looksLikeId(state: State, input: string, first: FirstWord, only: Decision | undefined): boolean {
  const word = leadingWord(first)
  if (first.mark === '#' || milestoneCalled(state, word)) return true
  const isProposed = only?.kind === 'plan' && only.plan.milestones.some(({ id }) => isSameName(id, word))
  if (NUMBERED.test(word)) return !isProposed
  if (!only || !kindOf(only).rejectionIsFinal) return false
  const isLoneWord = /^[a-z]+$/i.test(word) && wordsIn(input).length === 1 && !isSameName(word, 'no')
  if (first.mark === '@' || isLoneWord || CODED.test(word) || SPELLED_OUT.test(plainName(input))) return true
  return milestonesOf(state).some(({ id }) => isSlipFor(word, id) || isShortFor(word, id))
}

/** Shorter words begin too many names to count. */
const isShortFor = (word: string, id: string): boolean => word.length > 3 && plainName(id).startsWith(plainName(word))

function soleOption(text: string): ApprovalOption | undefined {
  const [word, another] = wordsIn(text)
  return another === undefined ? OPTIONS.find((option) => option === word) : undefined
}

/** An option counts only where it stands alone, since "do not waive" ends in it too. */
function optionIn(state: State, decision: Decision, rest: string): ApprovalOption | undefined {
  const option = soleOption(rest)
  // Passing over a waiver grants less than may have been meant. Passing over "once" would grant more.
  const hintsAtOnce = wordsIn(rest).includes('once') || isSlipFor(rest, 'once') || LIKE_ONCE.test(plainName(rest))
  const mayMeanOnce = optionOf(state, decision) === 'once' && hintsAtOnce
  if (option || !mayMeanOnce) return option
  const approve = `/teamwork-approve ${referenceTo(state, decision)}`
  const nextStep = `Run "${approve} once" for one call, or "${approve}" for all of its work.`
  throw new Refusal('BAD_INPUT', 'That may mean "once", so it is not plain what is granted.', nextStep)
}
