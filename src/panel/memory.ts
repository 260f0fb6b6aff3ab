// What the owner did with the panel, kept across reloads.

const KEY = 'dsh-teamwork.panel'
const KEPT_CHOICES = 20

export interface Spot {
  right: number
  top: number
}

export interface Memory {
  spot?: Spot
  /** Whether it was opened or collapsed by hand, for each campaign and whether that had ended. */
  choices: Record<string, boolean>
}

export function recall(): Memory {
  try {
    const { spot, choices } = JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Memory>
    return {
      spot: Number.isFinite(spot?.right) && Number.isFinite(spot?.top) ? spot : undefined,
      choices: { ...choices },
    }
  } catch {
    return { choices: {} }
  }
}

export function remember({ spot, choices }: Memory): void {
  try {
    const latest = Object.fromEntries(Object.entries(choices).slice(-KEPT_CHOICES))
    localStorage.setItem(KEY, JSON.stringify({ spot, choices: latest }))
  } catch {
    // Storage is full or forbidden; the choice then lasts until the next reload.
  }
}
