// A changed file as the rules of proof read it.

export interface TextChange {
  path: string
  before: string | null
  after: string | null
}
