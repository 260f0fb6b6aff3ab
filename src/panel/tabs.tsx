// The four views of a campaign, and the sheet that a click in any of them opens.
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { Icon } from './icon.tsx'
import { Ledger } from './ledger.tsx'
import { MemberSheet, RoleSheet } from './team/member-sheet.tsx'
import { MilestoneSheet } from './plan/milestone-sheet.tsx'
import { Plan } from './plan/plan.tsx'
import { useScene, type Sheet } from './scene.ts'
import { Team } from './team/team.tsx'
import { Timeline } from './timeline.tsx'

const VIEWS = { team: Team, plan: Plan, timeline: Timeline, ledger: Ledger }
const NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[]

function SheetPage({ sheet }: { sheet: Sheet }): ReactElement {
  const { t, show } = useScene()
  const back = useRef<HTMLButtonElement>(null)
  useEffect(() => back.current?.focus({ preventScroll: true }), [sheet])
  return (
    <div className="dtw-page dtw-sheet">
      <button ref={back} className="dtw-link dtw-back" onClick={() => show(undefined)}>
        <Icon name="back" /> {t('back')}
      </button>
      {'member' in sheet ? (
        <MemberSheet key={sheet.member} id={sheet.member} />
      ) : 'role' in sheet ? (
        <RoleSheet role={sheet.role} />
      ) : (
        <MilestoneSheet id={sheet.milestone} />
      )}
    </div>
  )
}

export function Tabs({ sheet }: { sheet: Sheet | undefined }): ReactElement {
  const { t, live, show } = useScene()
  const [chosen, setChosen] = useState<keyof typeof VIEWS>('team')
  const view = useRef<HTMLDivElement>(null)
  const opened = useRef(sheet ?? chosen)
  // A page starts at its top, however far the last was scrolled and whatever waits above it.
  useEffect(() => {
    if (opened.current !== (sheet ?? chosen)) view.current?.scrollIntoView({ block: 'start' })
    opened.current = sheet ?? chosen
  }, [sheet, chosen])
  if (!live.campaign) return sheet ? <SheetPage sheet={sheet} /> : <Team />

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = NAMES.indexOf(chosen)
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key]
    if (index === undefined) return
    event.preventDefault()
    const tab = [...event.currentTarget.querySelectorAll('button')].at(index % NAMES.length)
    tab?.focus()
    tab?.click()
  }
  const View = VIEWS[chosen]
  return (
    <>
      <div className="dtw-tabs" role="tablist" aria-label={t('title')} onKeyDown={onKeyDown}>
        {NAMES.map((name) => (
          <button
            key={name}
            id={`dtw-tab-${name}`}
            role="tab"
            aria-selected={name === chosen}
            aria-controls="dtw-view"
            tabIndex={name === chosen ? 0 : -1}
            onClick={() => {
              setChosen(name)
              show(undefined)
            }}
          >
            {t(`tab.${name}`)}
          </button>
        ))}
      </div>
      <div ref={view} id="dtw-view" className="dtw-view" role="tabpanel" aria-labelledby={`dtw-tab-${chosen}`}>
        {sheet ? <SheetPage sheet={sheet} /> : <View />}
      </div>
    </>
  )
}
