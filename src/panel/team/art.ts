// The eleven robots, on a 64-unit square. They share a face and a body; head, hat and tool tell them apart.
import type { RoleKind } from '../../engine/views/live/types.ts'

/** The role's colour, its pale shell and its shade; then fixed colours. */
export type Paint = 'main' | 'shell' | 'shade' | 'gold' | 'steel' | 'white' | 'red' | 'wood' | 'ink' | 'glass'

/** A filled path, or with a width, a stroked one. */
export type Shape = [path: string, paint: Paint, width?: number]

export interface Art {
  hue: number
  saturation?: number
  /** Behind the head. */
  behind?: Shape[]
  head: string
  hat: Shape[]
  /** On the chest, or in the other hand. */
  worn?: Shape[]
  /** In its working hand, at about (14, 48). */
  tool: Shape[]
}

export const disc = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`

export function box(x: number, y: number, width: number, height: number, r: number): string {
  const [w, h, arc] = [width - 2 * r, height - 2 * r, `a${r} ${r} 0 0 1`]
  return `M${x + r} ${y}h${w}${arc} ${r} ${r}v${h}${arc} ${-r} ${r}h${-w}${arc} ${-r} ${-r}v${-h}${arc} ${r} ${-r}z`
}

const ROUND = box(16, 16, 32, 26, 12)
const SQUARE = box(16, 17, 32, 25, 7)

export const ART: Record<string, Art> = {
  // A helmet with a plume, and a shield.
  sentinel: {
    hue: 226,
    saturation: 46,
    behind: [['M30 14c-2-9 5-13 14-10-3 1-3 3-1 6-4-2-7 0-8 4z', 'red']],
    head: 'M17 27a15 15 0 0 1 30 0v10l-6 5H23l-6-5z',
    hat: [
      ['M17 23.5a15.5 15.5 0 0 1 30 0z', 'main'],
      [box(30, 10, 4, 15, 2), 'gold'],
    ],
    tool: [
      ['M13 39l9 3v7c0 6-5 9-9 11-4-2-9-5-9-11v-7z', 'shade'],
      ['M13 44v11M8.5 48h9', 'gold', 2.2],
    ],
  },
  // Three aerials that fan work out, a bow tie and a baton.
  orchestrator: {
    hue: 266,
    behind: [['M32 17V7M28 17l-7-7M36 17l7-7', 'shade', 1.8]],
    head: ROUND,
    hat: [
      [disc(32, 6, 3.4), 'gold'],
      [disc(20, 9, 3), 'main'],
      [disc(44, 9, 3), 'main'],
    ],
    worn: [['M32 47l-6-3v6zM32 47l6-3v6z', 'white']],
    tool: [
      ['M15 49L6 31', 'shade', 2],
      [disc(6, 31, 2.2), 'gold'],
    ],
  },
  // A sun hat and a telescope.
  explorer: {
    hue: 160,
    saturation: 56,
    head: ROUND,
    hat: [
      ['M20 19a12 12 0 0 1 24 0z', 'main'],
      ['M20.5 15h23l.5 4H20z', 'shade'],
      ['M9 22q23-9 46 0-23 1-46 0z', 'main'],
      ['M10 21.5q22-5 44 0', 'main', 2.6],
    ],
    worn: [
      [disc(32, 50, 3.8), 'white'],
      ['M30.3 51.7l3.4-3.4', 'red', 1.6],
    ],
    tool: [
      ['M17 51l-6-7', 'wood', 4],
      ['M11 44l-4-4.5', 'gold', 6.5],
      [disc(6, 38.5, 2.4), 'glass'],
    ],
  },
  // A pit lamp and a pickaxe.
  'spec-miner': {
    hue: 24,
    head: SQUARE,
    hat: [
      ['M16 22a16 13 0 0 1 32 0z', 'shade'],
      [disc(32, 14, 6), 'steel'],
      [disc(32, 14, 4.2), 'gold'],
      ['M32 2v2.5M24 4.5l1.5 2M40 4.5l-1.5 2', 'gold', 1.8],
    ],
    tool: [
      ['M16 56L9 35', 'wood', 2.6],
      ['M0 42q5-12 19-9-11 1-19 9z', 'steel'],
      ['M1 41q6-9 17-8', 'steel', 2],
    ],
  },
  // A pencil for an aerial, and a checklist.
  'test-writer': {
    hue: 190,
    behind: [
      ['M27 17l8-11', 'gold', 5],
      ['M35.5 5.3l1.2-1.6', 'red', 5],
    ],
    head: box(15, 16, 34, 26, 4),
    hat: [[box(15, 16, 34, 5, 2.5), 'main']],
    tool: [
      [box(3, 39, 16, 20, 2.5), 'shade'],
      [box(5, 42, 12, 15, 1), 'white'],
      ['M7 46.5l1.5 1.5 2.5-3M7 52.5l1.5 1.5 2.5-3M13 47h2M13 53h2', 'shade', 1.3],
    ],
  },
  // A hard hat and a spanner.
  worker: {
    hue: 216,
    saturation: 80,
    head: SQUARE,
    hat: [
      ['M18 20a14 12.5 0 0 1 28 0z', 'gold'],
      [box(13, 18, 38, 4.5, 2.2), 'gold'],
      ['M29 8.5V16M35 8.5V16', 'wood', 1.3],
    ],
    worn: [['M27.5 44v7h9v-7', 'gold', 1.8]],
    tool: [
      ['M16 54l-6-13', 'steel', 3.6],
      ['M4.5 35a4.5 4.5 0 1 0 7.5-3', 'steel', 3.4],
    ],
  },
  // A beret and a magnifying glass.
  critic: {
    hue: 318,
    saturation: 58,
    head: ROUND,
    hat: [
      ['M13 20c-2-8 10-12 21-11s16 6 13 10c-10-2-22-1-34 1z', 'shade'],
      ['M30 9l1-3.5', 'shade', 2.4],
    ],
    tool: [
      ['M16 54l-5-9', 'wood', 3],
      [disc(8.5, 39, 6), 'glass'],
      [disc(8.5, 39, 6), 'shade', 2.2],
      ['M5.5 38.5a3 3 0 0 1 3-3', 'white', 1.3],
    ],
  },
  // Horns and boxing gloves.
  challenger: {
    hue: 4,
    saturation: 74,
    behind: [['M23 19C14 18 11 12 13 5c3 5 7 6 13 8zM41 19c9-1 12-7 10-14-3 5-7 6-13 8z', 'shade']],
    head: 'M23 15h18l7 8v12l-7 7H23l-7-7V23z',
    hat: [['M19.5 19h25l3.5 4H16z', 'main']],
    worn: [
      [disc(51, 48, 6), 'red'],
      ['M46 52l3 2.5', 'white', 2.4],
      ['M24 53h16', 'gold', 3],
    ],
    tool: [
      [disc(12, 45, 6.5), 'red'],
      ['M17.5 49l-3 3', 'white', 2.4],
    ],
  },
  // Goggles pushed up, and a flask.
  'empirical-challenger': {
    hue: 96,
    saturation: 50,
    head: box(17, 11, 30, 31, 13),
    hat: [
      ['M17 18h30', 'shade', 3],
      [disc(26, 15, 5.5) + disc(38, 15, 5.5), 'shade'],
      [disc(26, 15, 3.6) + disc(38, 15, 3.6), 'glass'],
    ],
    worn: [['M23 46l5-2.5 2 14h-7zM41 46l-5-2.5-2 14h7z', 'white']],
    tool: [
      ['M8.5 39h5v6l5.5 10q1 3-2 3H5q-3 0-2-3l5.5-10z', 'glass'],
      ['M6 50h10l3 5q1 3-2 3H5q-3 0-2-3z', 'main'],
      [disc(10, 34.5, 1.8) + disc(13, 30, 1.3), 'main'],
    ],
  },
  // A top hat, a tie and scales.
  auditor: {
    hue: 204,
    saturation: 20,
    head: SQUARE,
    hat: [
      [box(22, 4, 20, 15, 2.5), 'shade'],
      ['M22 13h20v3.5H22z', 'gold'],
      [box(15, 16.5, 34, 3.5, 1.7), 'shade'],
    ],
    worn: [['M32 44l2.5 2.5-1 1.5 1.5 5-3 3-3-3 1.5-5-1-1.5z', 'white']],
    tool: [
      ['M11 56V39M4 42h14M4 42v5M18 42v5', 'wood', 1.6],
      ['M0 47h8a4 4 0 0 1-8 0zM14 47h8a4 4 0 0 1-8 0z', 'gold'],
    ],
  },
  // A crown and the finishing flag.
  'success-auditor': {
    hue: 40,
    saturation: 82,
    head: ROUND,
    hat: [
      ['M21 19L19 7l7 5 6-9 6 9 7-5-2 12z', 'gold'],
      [disc(32, 14, 2), 'red'],
    ],
    worn: [['M32 45.5l1.5 3 3.3.4-2.4 2.3.6 3.3-3-1.6-3 1.6.6-3.3-2.4-2.3 3.3-.4z', 'white']],
    tool: [
      ['M1 30h12v12H1z', 'white'],
      ['M1 30h4v4H1zM9 30h4v4H9zM5 34h4v4H5zM1 38h4v4H1zM9 38h4v4H9z', 'ink'],
      ['M1 30h12v12H1z', 'steel', 0.8],
      ['M13.5 56V29', 'wood', 2],
    ],
  },
}

/** The built-in roles in the order that work flows. A project's own role is drawn as the stand-in of its kind. */
export const STAGES: { kind: RoleKind; standIn: string; roles: string[] }[] = [
  { kind: 'adviser', standIn: 'explorer', roles: ['sentinel', 'orchestrator', 'explorer', 'spec-miner'] },
  { kind: 'author', standIn: 'worker', roles: ['test-writer', 'worker'] },
  {
    kind: 'verifier',
    standIn: 'critic',
    roles: ['critic', 'challenger', 'empirical-challenger', 'auditor', 'success-auditor'],
  },
]

export function artOf(role: string, kind?: RoleKind): Art | undefined {
  return Object.hasOwn(ART, role) ? ART[role] : ART[STAGES.find((stage) => stage.kind === kind)?.standIn ?? 'worker']
}
