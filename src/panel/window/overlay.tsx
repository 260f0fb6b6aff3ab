// The overlay's frame: which campaign it shows, whether it is open, and where it is.
import { useEffect, useRef, useState, type CSSProperties, type KeyboardEvent, type ReactElement } from 'react'
import { clock } from '../format.ts'
import { openChat, openTranscript, type ClientContext } from '../host.ts'
import { Badge, Icon } from '../icon.tsx'
import { Launcher } from './launcher.tsx'
import { recall, remember, type Memory } from '../memory.ts'
import { Outcome } from '../outcome.tsx'
import { PauseButton } from '../overview.tsx'
import { Banner, Contents, Phase } from '../panel.tsx'
import { BUTTON, PANEL } from './placement.ts'
import { follow, liveUrl, type Reading } from '../poll.ts'
import { SceneContext, type Scene, type Sheet } from '../scene.ts'
import { useKeptFocus } from './use-kept-focus.ts'
import { useNotice } from '../use-notice.ts'
import { usePlacement } from './use-placement.ts'
import type { Words } from '../i18n/words.ts'

interface Props {
  ctx: ClientContext
  words: Words
  /** The root session, or '' when none is open. */
  session: string
  isBlank: boolean
  /** The chat on screen is a member's transcript. */
  isInTranscript: boolean
}

function useReading(session: string, archive: string | undefined, isWanted: boolean): Reading {
  const [last, setLast] = useState<Reading & { archive?: string }>()
  useEffect(
    () => (isWanted ? follow(session, archive, (reading) => setLast({ ...reading, archive })) : undefined),
    [session, archive, isWanted],
  )
  return last && last.archive === archive ? last : { skew: 0 }
}

export function Overlay({ ctx, words, session, isBlank, isInTranscript }: Props): ReactElement | null {
  const { t } = words
  const [archive, setArchive] = useState<string>()
  const present = useReading(session, undefined, true)
  const past = useReading(session, archive, archive !== undefined)
  const { live, lostSince, skew } = archive === undefined ? present : past
  const isLost = lostSince !== undefined
  const [sheet, setSheet] = useState<Sheet>()
  const { notice, dismiss, run, navigate } = useNotice(ctx, session, isBlank, words)

  // A choice holds until the campaign starts or ends, when the panel opens or folds by itself again.
  const [memory, setMemory] = useState(recall)
  const { campaign, damage } = present.live ?? {}
  const stage = campaign ? `${campaign.id} ${campaign.ended ? 'ended' : 'running'}` : damage ? 'damaged' : 'idle'
  const isOpen = memory.choices[stage] ?? (campaign ? !campaign.ended : !!damage)
  const keep = (change: Partial<Memory>): void => {
    const next = { ...memory, ...change }
    setMemory(next)
    remember({ ...next, choices: { ...recall().choices, ...next.choices, idle: false } })
  }
  useEffect(() => {
    setArchive(undefined)
    setSheet(undefined)
    setMemory(recall())
    dismiss()
  }, [campaign?.id])

  const waiting = present.live?.decisions.length ?? 0
  const [{ width, maxHeight, ...spot }, mover] = usePlacement(
    isOpen ? { ...PANEL, isAsking: waiting > 0 } : BUTTON,
    memory.spot,
    (moved) => keep({ spot: moved }),
  )
  const root = useRef<HTMLElement>(null)
  const toggle = useRef<HTMLButtonElement>(null)
  const setOpen = (open: boolean): void => {
    keep({ choices: { ...memory.choices, [stage]: open } })
    setArchive(undefined)
    requestAnimationFrame(() => toggle.current?.focus())
  }
  const show = (next: Sheet | undefined): void => {
    setSheet(next)
    if (sheet && !next) (root.current?.querySelector<HTMLElement>('[aria-selected=true]') ?? toggle.current)?.focus()
  }
  const waitingText = t('decisions.count', { n: waiting })
  const toDecisions = (): void => {
    setArchive(undefined)
    requestAnimationFrame(() => {
      root.current?.querySelector('.dtw-body')?.scrollTo({ top: 0 })
      root.current?.querySelector<HTMLElement>('.dtw-grounds')?.focus({ preventScroll: true })
    })
  }
  useKeptFocus(root, toggle)
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || !isOpen || event.nativeEvent.isComposing) return
    event.stopPropagation()
    if (sheet) show(undefined)
    else setOpen(false)
  }
  if (!present.live && present.lostSince === undefined) return null

  const scene: Scene | undefined = live && {
    ...words,
    live,
    isLost,
    show,
    run,
    hostTime: () => Date.now() + skew,
    openTranscript: (parent, member) => navigate(openTranscript(ctx, parent, member)),
    evidenceUrl: (evidence) => liveUrl({ session, campaign: archive, evidence }),
  }

  return (
    <SceneContext.Provider value={scene}>
      <section
        ref={root}
        className={`dtw-root ${isOpen ? 'dtw-panel' : 'dtw-folded'}`}
        style={isOpen ? ({ ...spot, width, maxHeight, '--dtw-room': `${maxHeight}px` } as CSSProperties) : spot}
        aria-label={t('title')}
        lang={t('lang')}
        data-lost={isLost}
        onKeyDown={onKeyDown}
      >
        <span className="dtw-unseen" role="status">
          {present.live?.phase && words.named('phase', present.live.phase)} {waiting > 0 && waitingText}
        </span>
        {isOpen ? (
          <>
            <div className="dtw-header" onPointerDown={mover.onPointerDown}>
              <button
                className="dtw-plain dtw-grip"
                aria-label={t('move')}
                title={t('move')}
                onKeyDown={mover.onKeyDown}
              >
                <Icon name="grip" />
              </button>
              <h2>{t('title')}</h2>
              {scene && <Phase />}
              <span className="dtw-spacer" />
              {waiting > 0 && (
                <button className="dtw-waiting" aria-label={waitingText} title={waitingText} onClick={toDecisions}>
                  <Badge name="blocked" />
                  {waiting}
                </button>
              )}
              {scene && <PauseButton live={present.live} />}
              <button
                ref={toggle}
                className="dtw-plain"
                aria-label={t('collapse')}
                title={t('collapse')}
                aria-expanded
                onClick={() => setOpen(false)}
              >
                <Icon name="collapse" />
              </button>
            </div>
            {isLost && (
              <Banner icon="failed" role="alert">
                <b>{t('lost')}</b> {t('lost.since', { time: clock(lostSince) })}
              </Banner>
            )}
            {archive !== undefined && (
              <Banner icon="idle">
                {t('history.viewing')}{' '}
                <button className="dtw-link" onClick={() => setArchive(undefined)}>
                  {t('history.leave')}
                </button>
              </Banner>
            )}
            {scene ? (
              <Contents sheet={sheet} visit={setArchive} />
            ) : (
              !isLost && <p className="dtw-empty">{t('loading')}</p>
            )}
            {isInTranscript && (
              <button className="dtw-link dtw-return" onClick={() => navigate(openChat(ctx, session))}>
                <Icon name="back" /> {t('to-chat')}
              </button>
            )}
          </>
        ) : (
          <>
            <Launcher
              live={live}
              isLost={isLost}
              words={words}
              mover={mover}
              button={toggle}
              open={() => setOpen(true)}
            />
            {scene && <PauseButton live={present.live} round />}
          </>
        )}
        <div role="status" className="dtw-notices">
          {notice && (
            <div
              className="dtw-notice"
              data-state={notice.kind === 'error' ? 'failed' : notice.kind === 'success' ? 'done' : 'waiting'}
            >
              <Outcome text={notice.text} shown={4} words={words} />
              <button className="dtw-plain" aria-label={t('dismiss')} onClick={dismiss}>
                <Icon name="failed" />
              </button>
            </div>
          )}
        </div>
      </section>
    </SceneContext.Provider>
  )
}
