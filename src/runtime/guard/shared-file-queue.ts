// Calls that write the same shared file take turns, in the order in which they were let through.

/** A permitted call's hold on the shared files that it names. */
interface Turn {
  agent: string
  paths: string[]
  over: Promise<void>
}

export class SharedFileQueue {
  /** Oldest first. */
  private readonly turns = new Set<Turn>()

  /** Puts a call in line for the shared files that it names. Call the result when the call is over. */
  join(agent: string, paths: string[]): () => void {
    const { promise: over, resolve } = Promise.withResolvers<void>()
    const turn: Turn = { agent, paths, over }
    this.turns.add(turn)
    return () => {
      this.turns.delete(turn)
      resolve()
    }
  }

  /** Waits for the calls that are ahead of this agent's oldest one, so that no two can wait for each other. */
  async awaitTurn(agent: string): Promise<void> {
    const turns = [...this.turns]
    const own = turns.find((turn) => turn.agent === agent)
    const ahead = own ? turns.slice(0, turns.indexOf(own)) : []
    await Promise.all(
      ahead.filter(({ paths }) => paths.some((path) => own?.paths.includes(path))).map(({ over }) => over),
    )
  }
}
