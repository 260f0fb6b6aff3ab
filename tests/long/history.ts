// One history of a real folder with git: workers and an owner edit it at random, among parks, undos, swaps, commits and kills.
// Every line is unique, so plain sets of lines say what each file must hold, whatever the engine has recorded.
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { expect } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { seeded, type Random } from '../../harness/random.ts'
import { undoVerb } from '../../src/actions/owner/undo.ts'
import { Refusal } from '../../src/base/refusal.ts'
import { trackOf } from '../../src/engine/milestones/track.ts'
import { patchOf } from '../../src/engine/patches/patches.ts'
import { peersOf } from '../../src/engine/runs/peers.ts'
import { knownVersion } from '../../src/runtime/authorship/observe.ts'
import { Sweeper } from '../../src/runtime/authorship/sweeper.ts'
import { SharedFileQueue } from '../../src/runtime/guard/shared-file-queue.ts'
import { measurementOf } from '../../src/runtime/measure.ts'
import { changesOf } from '../../src/runtime/patches/view.ts'
import { withPatchesAside } from '../../src/runtime/runs/swap.ts'
import { Traffic } from '../../src/runtime/runs/traffic.ts'
import { prepareMilestone, shelveEdits } from '../../src/runtime/tasks/shelve.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { running, type World } from '../unit/engine/world.ts'
import { folderWith } from '../unit/scratch.ts'

const IDS = ['a', 'b', 'c']
/** Each file's line ending, whether it ends with one, and how many lines it begins with. */
const FILES: Record<string, [string, boolean, number]> = {
  'a/one.js': ['\n', true, 8],
  'a/新 file.txt': ['\r\n', false, 6],
  'a/new/deep.js': ['\n', true, 0],
  'b/one.js': ['\r\n', true, 8],
  'b/new.js': ['\n', false, 0],
  'c/one.js': ['\n', false, 4],
  'README.md': ['\n', true, 10],
  'types.d.ts': ['\n', true, 0],
  'free.txt': ['\n', true, 6],
}
const PATHS = Object.keys(FILES)
const KILLED = new Error('killed')

interface Edits {
  added: Set<string>
  removed: Set<string>
}

const linesIn = (bytes: Buffer, path: string) => bytes.toString('latin1').split(FILES[path]![0]).filter(Boolean)

export class History {
  readonly counts = { takenOut: 0, conflicts: 0, broughtBack: 0, undone: 0, killedInMove: 0, savedInSwap: 0 }
  private readonly random: Random
  private readonly folder = folderWith()
  private readonly saved = folderWith().root
  private readonly world: World
  /** What the files must hold. */
  private readonly expected = new Map(PATHS.map((path) => [path, new Set<string>()]))
  /** By milestone and file: its edits that are in force, and those on its shelf. */
  private readonly inForce = new Map(IDS.map((id) => [id, new Map<string, Edits>()]))
  private readonly shelves = new Map<string, Map<string, Edits>>()
  private readonly writers = new Map(PATHS.map((path) => [path, new Set<string>()]))
  private lineCount = 0
  private host: any

  constructor(seed: number) {
    this.random = seeded(seed)
    this.world = running(IDS, { shared: ['README.md', 'types.d.ts'] }).record([{ type: 'patches-begun' }])
  }

  async play(moves: number) {
    for (const path of PATHS)
      this.save(
        path,
        Array.from({ length: FILES[path]![2] }, () => this.newLine('base', path)),
      )
    commitAll(this.folder.root)
    this.edit('owner', this.random.pick(PATHS))
    const tree = new Tree(this.folder.root, this.saved, false)
    tree.keepSnapshot(await tree.survey(this.world.state.declared.keys()))
    await this.start()
    try {
      for (let move = 0; move < moves; move++) {
        await this.move(this.random.pick(IDS))
        this.checkFiles()
        if (this.random.chance(0.3)) await this.checkRecords()
      }
      await this.checkRecords()
    } finally {
      await this.host.sweeper.close()
    }
  }

  private async move(id: string) {
    const { random, world } = this
    const { status } = world.milestone(id)
    const luck = random.below(100)
    if (luck < 22) return this.edit('owner', random.pick(PATHS))
    if (luck < 25) return this.commit()
    if (luck < 29) return this.restart()
    if (luck < 37) return this.setAside()
    if (status === 'parked') return this.retry(id)
    if (status === 'accepted') return random.chance(0.5) ? this.undo(id) : undefined
    if (status === 'pending') return
    if (this.shelves.has(id)) return this.bringBack(id)
    if (luck < 78) return this.work(id)
    return luck < 90 ? this.park(id) : this.accept(id)
  }

  private async start() {
    const { world } = this
    const tree = new Tree(this.folder.root, this.saved, false)
    const host: any = { tree, isDead: false, state: () => world.state, signal: new AbortController().signal }
    host.records = {
      get state() {
        return world.state
      },
      current: () => world.state,
      commit(rule) {
        if (host.isDead) throw KILLED
        const events = rule(world.state)
        world.do(() => events)
        return events
      },
      hostContext: { host: { hasRunningJob: () => false, endOfJobs: () => ({ at: Date.now() }), warn() {} } },
    }
    host.record = host.records.note = host.records.commit
    host.sweeper = new Sweeper(host.records, tree, new SharedFileQueue(), new Traffic())
    host.readings = { keep: async () => async () => {} }
    this.host = host
    await host.sweeper.sweep()
  }

  /** What the dying host held only in memory is lost. Meanwhile the owner may go on. */
  private async restart(ownerMayEdit = true) {
    const { sweeper, tree } = this.host
    this.host.isDead = true
    tree.content.unwritten.clear()
    await sweeper.close()
    if (ownerMayEdit && this.random.chance(0.5)) this.edit('owner', this.random.pick(PATHS))
    await this.start()
  }

  /** Now and then the host dies after a few of the files have moved. */
  private async moving(work: () => Promise<unknown>) {
    const { host, random } = this
    const { content } = host.tree
    const put = content.put.bind(content)
    let filesLeft = random.chance(0.3) ? random.below(3) : Infinity
    content.put = (path: string, version: string) => {
      host.isDead ||= path.startsWith(this.folder.root) && filesLeft-- === 0
      if (host.isDead) throw KILLED
      put(path, version)
    }
    try {
      await work()
    } catch (error) {
      if (error !== KILLED) throw error
      this.counts.killedInMove++
      await this.restart(false)
    } finally {
      content.put = put
    }
  }

  /** As for a check. The owner adds to a file that holds other content meanwhile, if there is one. */
  private async setAside() {
    const { world, random, host } = this
    await host.sweeper.sweep()
    const peers = peersOf(world.state).filter(() => random.chance(0.7))
    const check = async () => {
      const swapped = [...world.state.swaps.values()].flat().filter(({ before, after }) => before && after)
      const { path } = random.pick(swapped) ?? {}
      if (path === undefined || host.isDead) return
      this.save(path, [...this.linesOf(path), this.newLine('owner', path)])
      this.counts.savedInSwap++
    }
    await this.moving(() => withPatchesAside(host, peers, check))
  }

  private commit() {
    git(this.folder.root, 'add', '-A')
    git(this.folder.root, 'commit', '--allow-empty', '-qm', 'Save')
  }

  private async work(id: string) {
    const { random, host } = this
    const own = PATHS.filter((path) => path.startsWith(`${id}/`))
    const paths = [...new Set(random.list(1, 3, () => random.pick(random.chance(0.5) ? own : PATHS)))]
    const suspect = { agent: id, role: 'worker', milestone: id, tool: 'bash' }
    const write = async () => paths.forEach((path) => this.edit(id, path))
    if (random.chance(0.4)) return host.sweeper.around({ suspect }, write)
    const finish = host.sweeper.writes(suspect, paths)
    await write()
    if (random.chance(0.1)) return this.restart(false)
    finish([])
    await setImmediate()
  }

  private async accept(id: string) {
    const { world, host } = this
    await host.sweeper.walk()
    const measured = measurementOf(host.tree, world.state, world.milestone(id))
    // One that stays at work keeps the campaign from ending.
    if (id !== 'c' && measured.changes.length > 0) world.accept(id, measured)
  }

  private async park(id: string) {
    const { world } = this
    world.do(() => trackOf(world.milestone(id)).park(world.milestone(id), 'It is stuck.'))
    await this.moving(() => shelveEdits(this.host, id))
    this.noteTakenOut(id)
  }

  private async undo(id: string) {
    const { records, tree, sweeper } = this.host
    const desk = { ...records, workspace: () => ({ tree, sweeper }), spell: () => '', confirm() {}, start() {} }
    try {
      await this.moving(() => undoVerb(desk, `${id} confirm`))
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'UNDO_CONFLICT')) throw error
      expect([...this.inForce.get(id)!.keys()].some((path) => this.writers.get(path)!.size > 1)).toBe(true)
      return void this.counts.conflicts++
    }
    this.counts.undone++
    this.noteTakenOut(id)
  }

  private noteTakenOut(id: string) {
    const { status, shelved } = this.world.milestone(id)
    expect(status).toBe('parked')
    for (const { path } of shelved!.conflicts!) {
      expect(this.writers.get(path)!.size, `only ${id} wrote ${path}`).toBeGreaterThan(1)
      this.counts.conflicts++
    }
    const [inForce, shelf] = [this.inForce.get(id)!, new Map<string, Edits>()]
    for (const [path, edits] of inForce) {
      if (shelved!.leftInPlace.includes(path)) continue
      const lines = this.expected.get(path)!
      // A line of its own that the owner has deleted is not on the shelf.
      shelf.set(path, { added: edits.added.intersection(lines), removed: edits.removed })
      this.expected.set(path, lines.difference(edits.added).union(edits.removed))
      inForce.delete(path)
      this.counts.takenOut++
    }
    this.shelves.set(id, shelf)
  }

  private retry(id: string) {
    const { world } = this
    const decision = [...world.state.decisions.values()].find(({ milestone }) => milestone === id)!
    world.answer('parked', true, { decision: decision.id })
  }

  private async bringBack(id: string) {
    const { world } = this
    await this.moving(() => prepareMilestone(this.host, id))
    // As the next host does, if it has not yet seen that the move is over.
    await prepareMilestone(this.host, id)
    for (const [path, { added, removed }] of this.shelves.get(id)!) {
      if (world.milestone(id).conflicts.includes(path)) continue
      this.touch(id, path)
      for (const line of removed) if (this.expected.get(path)!.has(line)) this.note(id, path, line, 'removed')
      for (const line of added) this.note(id, path, line, 'added')
      this.counts.broughtBack++
    }
    this.shelves.delete(id)
  }

  private newLine(writer: string, path: string) {
    // The last byte is not UTF-8.
    const line = `${writer} ${++this.lineCount} \xe9`
    this.note(writer, path, line, 'added')
    return line
  }

  private note(writer: string, path: string, line: string, kind: keyof Edits) {
    this.expected.get(path)![kind === 'added' ? 'add' : 'delete'](line)
    const edits = this.touch(writer, path)
    if (edits && !edits[kind === 'added' ? 'removed' : 'added'].delete(line)) edits[kind].add(line)
  }

  /** Returns a milestone's edits in that file. */
  private touch(writer: string, path: string) {
    if (writer !== 'base') this.writers.get(path)!.add(writer)
    const patch = this.inForce.get(writer)
    if (patch && !patch.has(path)) patch.set(path, { added: new Set(), removed: new Set() })
    return patch?.get(path)
  }

  /** Adds, replaces or deletes lines anywhere, whoever wrote them. */
  private edit(writer: string, path: string) {
    const { random } = this
    const lines = this.linesOf(path)
    const at = random.chance(0.3) ? lines.length : random.below(lines.length + 1)
    const added = random.list(random.chance(0.15) ? 0 : 1, 2, () => this.newLine(writer, path))
    const count = random.chance(0.02) ? Infinity : Number(random.chance(0.35))
    for (const line of lines.splice(at, count, ...added)) this.note(writer, path, line, 'removed')
    this.touch(writer, path)
    this.save(path, lines)
    if (lines.length > 0 && random.chance(0.05)) chmodSync(this.folder.path(path), 0o755)
  }

  private save(path: string, lines: string[]) {
    const [ending, isEnded] = FILES[path]!
    if (lines.length === 0) rmSync(this.folder.path(path), { force: true })
    else this.folder.put(path, Buffer.from(lines.join(ending) + (isEnded ? ending : ''), 'latin1'))
  }

  private linesOf(path: string) {
    return existsSync(this.folder.path(path)) ? linesIn(readFileSync(this.folder.path(path)), path) : []
  }

  /** The base, with all of the owner's edits, plus the patches in force. */
  private checkFiles() {
    const sorted = (linesOf: (path: string) => Iterable<string>) =>
      PATHS.map((path) => [path, [...linesOf(path)].toSorted()])
    expect(sorted((path) => this.linesOf(path))).toEqual(sorted((path) => this.expected.get(path)!))
  }

  /** The journal says what the files hold, and no patch holds a line that its milestone did not write. */
  private async checkRecords() {
    const { tree, sweeper } = this.host
    await sweeper.walk()
    const { state } = this.world
    expect(PATHS.map((path) => knownVersion(tree, state, path))).toEqual(PATHS.map((path) => tree.capture(path)))
    expect([...state.patches.unclear.keys(), ...state.moves.keys(), ...state.swaps.keys(), state.pause]).toEqual([
      undefined,
    ])
    for (const id of IDS) {
      for (const path of patchOf(state, id).keys())
        expect(this.inForce.get(id)!.has(path), `${path} in ${id}`).toBe(true)
      for (const { path, before, after } of changesOf(tree, state, [patchOf(state, id)])) {
        // A kill can lose the last moment's version of a file that the owner then writes over.
        if (
          patchOf(state, id)
            .get(path)!
            .some((step) => !tree.content.has(step.before) || !tree.content.has(step.after))
        )
          continue
        const [old, now] = [before, after].map(
          (version) => new Set(version && linesIn(tree.content.read(version), path)),
        )
        const others = [...now!.difference(old!)].filter((line) => !line.startsWith(`${id} `))
        expect(others, `${path} in ${id}`).toEqual([])
      }
    }
  }
}
