// The web profile with the timed plugin in it, and agents whose replies the benchmark supplies one at a time.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { until, type Place } from '../harness/dsh.ts'
import { startModel, type Call, type Part, type Reply } from '../harness/model.ts'
import { startWeb, type Chat, type Web } from '../harness/web.ts'
import { BUILT_PLUGIN } from './campaigns.ts'
import type { Samples } from './timed-plugin.ts'

const PER_REPLY = 100

export class Puppet {
  private waiting: { news: string; reply(reply: Reply): void } | undefined

  async *part(): Part {
    for (let news = ''; ;) news = yield await new Promise<Reply>((reply) => (this.waiting = { news, reply }))
  }

  /** Resolves to what the host has added, once it asks for the next reply. */
  async asked(): Promise<string> {
    return (await until(() => this.waiting)).news
  }

  /** For a reply that ends the turn. */
  async send(reply: Reply): Promise<void> {
    const waiting = await until(() => this.waiting)
    this.waiting = undefined
    waiting.reply(reply)
  }

  async attempt(calls: Call[]): Promise<string> {
    await this.send(calls)
    return this.asked()
  }

  /** Throws if a call fails, since a refusal is not what was to be timed. */
  async run(calls: Call[]): Promise<void> {
    for (let done = 0; done < calls.length; done += PER_REPLY) {
      const results = await this.attempt(calls.slice(done, done + PER_REPLY))
      if (results.includes('Error:'))
        throw new Error(`A call failed: ${results.slice(results.indexOf('Error:')).slice(0, 400)}`)
    }
  }
}

export interface Session {
  web: Web
  /** Plays every agent in this role; `chat` is the lead. */
  puppet(role: string): Puppet
  /** The stopwatches' readings since the last call. */
  take(): Promise<Samples>
  /** Bytes in use after a full collection. */
  heap(): Promise<number>
  soak(writes: number): Promise<void>
}

export async function command(chat: Chat, line: string): Promise<string> {
  const { kind, text } = await chat.command(line)
  if (kind === 'error') throw new Error(`${line} failed: ${text}`)
  return text
}

export async function inSession<Result>(place: Place, work: (session: Session) => Promise<Result>): Promise<Result> {
  const puppets = new Map<string, Puppet>()
  const puppet = (role: string): Puppet => puppets.get(role) ?? (puppets.set(role, new Puppet()), puppet(role))
  const model = await startModel(({ role }) => puppet(role).part())
  const name = pathToFileURL(join(import.meta.dirname, 'timed-plugin.ts')).href
  const patch = [{ insert: [{ id: 'timed-teamwork', name, config: { plugin: BUILT_PLUGIN } }] }]
  const env = { NODE_OPTIONS: `--expose-gc ${process.env.NODE_OPTIONS ?? ''}` }
  const web = await startWeb(place, { modelUrl: model.url, patch, env, timeoutMs: 300_000 })
  try {
    // In a folder with no campaign, so that asking opens none.
    const desk = await web.chat(join(place.home, 'profiles'))
    const ask = async <Value>(verb: string): Promise<Value> =>
      JSON.parse(await command(desk, `/bench ${verb}`)) as Value
    const soak = (writes: number): Promise<void> => ask(`soak ${writes}`)
    return await work({ web, puppet, take: () => ask('take'), heap: () => ask('heap'), soak })
  } catch (error) {
    const news = model.requests.slice(-3).map(({ role, news: text }) => `${role}: ${text.slice(0, 500)}`)
    throw new Error(`The run stopped. The model was last told:\n${news.join('\n')}`, { cause: error })
  } finally {
    model.close()
    await web.stop()
  }
}
