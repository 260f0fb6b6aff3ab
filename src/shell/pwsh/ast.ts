export interface Parameter {
  name: string
  fallback: Expression | undefined
  isSwitch: boolean
  isPiped: boolean
}

export interface Block {
  type: 'block'
  parameters: Parameter[]
  /** With named blocks, this is `begin`. */
  body: Statement[]
  process?: Statement[]
  end?: Statement[]
}

export type Expression =
  | Block
  | { type: 'constant'; value: string | number }
  | { type: 'text'; parts: Expression[]; bare?: boolean }
  | { type: 'variable'; name: string; splat?: boolean }
  | { type: 'list'; items: Expression[] }
  | { type: 'group'; body: Statement[]; asList: boolean }
  | { type: 'table'; entries: [Expression, Statement][] }
  | { type: 'type'; name: string }
  | { type: 'cast'; name: string; operand: Expression }
  | { type: 'unary'; operator: string; operand: Expression }
  | { type: 'binary'; operands: Expression[]; operators: string[] }
  | { type: 'choice'; test: Expression; yes: Expression; no: Expression }
  | { type: 'member'; target: Expression; name: Expression; args?: Expression[] }
  | { type: 'index'; target: Expression; index: Expression }

/** `-Name`, or `-Name:value`. */
export interface Flag {
  type: 'flag'
  name: string
  value: Expression | undefined
}

export interface Stage {
  /** A command's name, or the expression that begins a pipeline. */
  head: Expression
  /** `.` runs in the caller's scope. Absent for an expression. */
  call?: '&' | '.'
  args: (Expression | Flag)[]
  redirects: { target: Expression; takesOutput: boolean; appends: boolean }[]
}

export type Statement =
  | { type: 'pipeline'; stages: Stage[] }
  | { type: 'chain'; links: Statement[]; operators: string[] }
  | { type: 'assignment'; target: Expression; operator: string; value: Statement }
  | { type: 'if'; clauses: [Statement, Statement[]][]; otherwise: Statement[] | undefined }
  | { type: 'foreach'; name: string; items: Statement; body: Statement[] }
  | { type: 'loop'; before: Statement[]; test: Statement | undefined; until: boolean; body: Statement[] }
  | { type: 'switch'; subject: Statement; mode: string; clauses: [Expression, Statement[]][] }
  | { type: 'try'; body: Statement[]; handlers: Statement[][]; after: Statement[] }
  | { type: 'function'; name: string; block: Block }
  | { type: 'jump'; keyword: string; value: Statement | undefined }

/** Where statements, commands and their arguments lie in the source. A comment that follows one may count as part of it. */
export type Spans = Map<Statement | Stage | Expression | Flag, { start: number; end: number }>
