// Reads a job's description, in English or Chinese, for the preset that fits. It only ever advises.
import type { Pattern, Tier } from '../events.ts'

/** English words match whole, or as a stem where they end in `*`. Chinese has no spaces, so it matches anywhere. */
export function mentioned(text: string, words: readonly string[]): string | undefined {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
  for (const word of words) {
    const stem = word
      .toLowerCase()
      .replace(/\*$/, '')
      .replace(/[\s_-]+/g, ' ')
    const literal = stem.replace(/[^\p{L}\p{N} ]/gu, '\\$&')
    const ending = word.endsWith('*') ? '[a-z]*' : '(?:s|es|ed|ing)?(?![a-z])'
    const [found] =
      new RegExp(/\p{Script=Han}/u.test(stem) ? literal : `(?<![a-z])${literal}${ending}`).exec(plain) ?? []
    if (found !== undefined) return found
  }
  return undefined
}

const list = (words: string): string[] => words.split(/,\s*/)

const PROOF = list(
  'theorem, lemma, conjecture, corollary, prove, proof, induction, 定理, 引理, 猜想, 推论, 证明, 归纳法',
)
const PAPERS = list('paper, rfc, whitepaper, manuscript, thesis, 论文, 白皮书, 文献, 稿件')
const RISKY = list(
  `security, vulnerab*, sql injection, command injection, xss, csrf, ssrf, 注入攻击, sql注入, sql 注入, 越权, exploit*, auth, authenticat*, authoriz*, authoris*, crypto*, encrypt*, fuzz*, financ*, payment,
  billing, trading, quant, quantitative, ledger, 安全, 漏洞, 认证, 鉴权, 加密, 模糊测试, 金融, 财务, 支付, 计费, 交易, 量化, 风控`,
)
const SMALL = list(
  `fix, typo, bug, rename, tweak, bump, patch, hotfix, one line, spelling, 修复, 错别字, 拼写, 笔误, 重命名, 改名, 微调, 一行, 小改`,
)
const TRIVIAL = list(
  `typo, misspel*, spelling, one line, one liner, single line, bump the version, bump version, add a comment,
  rename a variable, rename the variable, rename variable, trailing whitespace,
  错别字, 拼写, 笔误, 一行, 版本号, 加个注释, 加一个注释, 变量名`,
)
const BROAD = list('all, every, across, entire, whole, throughout, each, and then, 所有, 全部, 整个, 每个, 各个, 然后')

const CHANGING = list(
  'fix, add, implement, build, create, patch, refactor, remove, migrate, 修复, 修改, 添加, 新增, 增加, 实现一, 重构, 删除, 迁移',
)

/** A job that asks for a change is no research, whatever else it mentions. */
export const asksForChange = (task: string): boolean =>
  mentioned(
    task.replace(/\b(the|a|an|suggest|propose|recommend)\s+(fix|build|patch)(es|s)?\b|修复建议/gi, ' '),
    CHANGING,
  ) !== undefined

const PATTERN_WORDS: [Pattern, string[]][] = [
  ['math-proof', PROOF],
  [
    'research',
    list(`research, investigat*, survey, audit, analyse, analyze, analysis, find out, explore, security review, code review, security problem,
    研究, 调研, 调查, 审计, 排查, 分析, 探索, 安全审查, 代码审查`),
  ],
  [
    'document-review',
    [
      ...PAPERS,
      ...list(
        'documentation, document the, document how, doc, readme, manual, guide, proofread, 文档, 手册, 指南, 说明书, 校对',
      ),
    ],
  ],
  [
    'tournament',
    list(`tournament, compet*, candidate, alternative, approaches, strategies, best of, bake off,
    锦标赛, 竞争, 竞赛, 候选, 择优, 多种方案, 多个方案, 几种方案, 不同方案, 赛马`),
  ],
  [
    'iterative-coding',
    list(`performance, optimi*, speed up, faster, latency, throughput, tune, tuning, iterat*, refine, single component,
    性能, 优化, 提速, 加速, 延迟, 吞吐, 调优, 迭代, 单个组件`),
  ],
  [
    'self-verification',
    list('cross check, double check, independently, self verif*, reconcil*, 交叉验证, 独立验证, 自我验证, 复核, 对账'),
  ],
]

/** "Proof of concept" is no mathematics. */
const withoutIdioms = (text: string): string => text.replace(/proof[\s-]+of[\s-]+concept|\w+-proof\b/gi, ' ')

export function suggestPattern(task: string): { pattern: Pattern; reason: string } {
  for (const [pattern, words] of PATTERN_WORDS) {
    const word = mentioned(withoutIdioms(task), words)
    if (word !== undefined && !(pattern === 'research' && asksForChange(task)))
      return { pattern, reason: `it mentions "${word}"` }
  }
  return { pattern: 'distributed-coding', reason: 'nothing in it calls for another' }
}

export interface Recommendation {
  tier: Tier
  route: 'document-review' | 'math-proof' | 'adversarial-quant' | 'swe-light' | 'general'
  reason: string
}

const MANY_FILES = 8

/** `files` is how many the job touches, if that is known. */
export function recommendTier(task: string, files?: number): Recommendation {
  const text = withoutIdioms(task)
  const routes = [
    ['L2', 'document-review', PAPERS],
    ['L3', 'math-proof', PROOF],
    ['L3', 'adversarial-quant', RISKY],
  ] as const
  for (const [tier, route, words] of routes) {
    const word = mentioned(text, words)
    if (word !== undefined) return { tier, route, reason: `it mentions "${word}"` }
  }
  if (files !== undefined && files >= MANY_FILES)
    return { tier: 'L3', route: 'adversarial-quant', reason: `it touches ${files} files` }
  if (files === 1) return { tier: 'L1', route: 'swe-light', reason: 'it touches one file' }
  const small = (files ?? 0) <= 2 && mentioned(text, BROAD) === undefined ? mentioned(text, SMALL) : undefined
  if (small !== undefined) return { tier: 'L1', route: 'swe-light', reason: `it is small and mentions "${small}"` }
  return { tier: 'L2', route: 'general', reason: 'it is neither small nor risky' }
}

const TRIVIAL_CHARACTERS = 160

export function looksTrivial(task: string): boolean {
  return task.length <= TRIVIAL_CHARACTERS && mentioned(task, TRIVIAL) !== undefined && !mentioned(task, BROAD)
}

const AGENTS: Record<Tier, string> = {
  L1: 'about 2 to 4 agents',
  L2: 'about 3 to 12 agents',
  L3: 'about 12 to 32 agents',
}

export const estimateOf = (tier: Tier): string => AGENTS[tier]
