// Rewritten assertions that fail wherever the old one did.
import { languageOf } from './languages.ts'
import type { Statement } from './statement.ts'

const MAX_LENGTH = 1000
const STRICTER: Record<string, string> = {
  equal: 'strictEqual',
  deepEqual: 'deepStrictEqual',
  toEqual: 'toStrictEqual',
  assertEquals: 'assertSame',
  eq: 'eql',
}
/** These only say that there is a value. */
const VAGUE = [
  /^expect \( (.+) \) \. (?:toBeDefined|toBeTruthy|not \. toBeNull|not \. toBeUndefined) \( \)$/,
  /^(?:[\w$]+ (?:\.|- >) )?(?:ok|assert|(?:assert|XCTAssert|Is)?(?:Is)?Not(?:Null|None|Nil)|refute_nil) \( (.+) \)$/,
  /^(?:assert|refute_nil) (.+?)(?: is not None)?$/,
]
const EXACT = /\b(toBe|to\w*Equal|\w*[eE]quals?|assertSame|is)\b|= =/
const LOOSENS = /\| \||\b(or|if|unless|not|Not\w*|not[A-Z]\w*|assertNot\w*)\b|[?!]/
const LITERAL = /[1-9]|"[^"]/
const AFFIRMS =
  /^([\w$]+ (\.|- >) )?(assert|ok|assertTrue|XCTAssert(True)?|(Is)?True|(EXPECT|ASSERT)_TRUE|CHECK|REQUIRE) /

/** What `now` holds in the one place where it is longer than `old`. */
function insertion(old: string[], now: string[]): string[] {
  const start = old.findIndex((word, at) => word !== now[at])
  const [from, extra] = [start === -1 ? old.length : start, now.length - old.length]
  const isRestKept = old.slice(from).every((word, at) => word === now[from + extra + at])
  const isAtEnd = /^[),]?$/.test(old[from] ?? '')
  return extra > 0 && isRestKept && isAtEnd ? now.slice(from, from + extra) : []
}

function pinsDown(old: string, now: string): boolean {
  const subject = VAGUE.map((pattern) => pattern.exec(old)?.[1]).find(Boolean)
  if (subject === undefined || /[=<>]/.test(subject.replaceAll('- >', ''))) return false
  const around = `${now} `.split(` ${subject} `)
  const rest = around.join(' ')
  return (
    around.length === 2 &&
    /assert|expect|^is\b/i.test(rest) &&
    EXACT.test(rest) &&
    LITERAL.test(rest) &&
    !LOOSENS.test(rest)
  )
}

export function strengthens(old: Statement, now: Statement, path: string): boolean {
  if (old.opensBlock || now.opensBlock || old.text.length + now.text.length > MAX_LENGTH) return false
  const isStricterForm = (word: string, at: number): boolean =>
    [word, STRICTER[word], word.replace(/^EXPECT_/, 'ASSERT_')].includes(now.tokens[at])
  if (old.tokens.length === now.tokens.length && !/\bnot\b/.test(old.code) && old.tokens.every(isStricterForm))
    return true
  const added = insertion(old.tokens, now.tokens).join(' ')
  // In Python's brackets it would make a tuple, which is always true.
  const makesTuple = languageOf(path).syntax === 'python' && old.code.startsWith('assert (') && now.code.endsWith(')')
  if (/^, ("[^"]*"|'[^']*')$/.test(added)) return /assert|^(ok|is)\b/i.test(old.code) && !makesTuple
  const addsCondition =
    AFFIRMS.test(old.code) && /^(& &|and) /.test(added) && !/\| \||\b(or|if|not)\b|\?|! \(/.test(now.code)
  return addsCondition || pinsDown(old.text, now.text)
}
