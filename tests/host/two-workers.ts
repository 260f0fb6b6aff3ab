import { read, teamwork, write } from '../../harness/model.ts'
import { planning, signal, submit, type Cast } from './stage.ts'

/** `a` plays once worker B has `work` uncommitted in src/b/y.ts. B plays `b`, and stays live until `a` is done. */
export function twoWorkerCast(plan: object, work: string, a: Cast[string], b?: Cast[string]): Cast {
  const [edited, finished] = [signal(), signal()]
  return {
    lead: () => planning(plan),
    async *'worker a'(seat) {
      await edited
      try {
        yield* a(seat)
      } finally {
        finished.fire()
      }
      yield [write('src/a/done.txt', 'done'), submit()]
    },
    async *'worker b'(seat) {
      yield [read('src/b/y.ts'), write('src/b/y.ts', work)]
      edited.fire()
      if (b) yield* b(seat)
      await finished
      yield teamwork('status')
      yield submit()
    },
  }
}
