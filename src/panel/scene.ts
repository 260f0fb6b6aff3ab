import { createContext, useContext } from 'react'
import type { Live } from '../engine/views/live/types.ts'
import type { Words } from './i18n/words.ts'

/** A page that takes the place of the tab. A null milestone is the final audit. */
export type Sheet = { member: string } | { role: string } | { milestone: string | null }

/** What every part of the open panel can see and do. */
export interface Scene extends Words {
  live: Live
  /** Nothing shown can be vouched for. */
  isLost: boolean
  hostTime(): number
  show(sheet: Sheet | undefined): void
  /** Runs a slash command and shows its result. True if it succeeded. */
  run(line: string): Promise<boolean>
  openTranscript(parent: string, member: string): void
  evidenceUrl(hash: string): string
}

export const SceneContext = createContext<Scene | undefined>(undefined)

export function useScene(): Scene {
  const scene = useContext(SceneContext)
  if (!scene) throw new Error('a part of the panel was drawn outside it')
  return scene
}
