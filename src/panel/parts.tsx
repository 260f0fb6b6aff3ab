// Small pieces that several pages share.
import { useState, type ReactElement, type ReactNode } from 'react'
import type { Spec } from '../engine/views/live/types.ts'
import { useScene } from './scene.ts'
import type { Words } from './i18n/words.ts'

/** A row of a `<dl className="dtw-facts">`, left out when it has nothing to say. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactElement | null {
  if (!children) return null
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  )
}

export function Codes({ items }: { items: string[] }): ReactElement {
  return (
    <span className="dtw-codes">
      {items.map((item, index) => (
        <code key={index}>{item}</code>
      ))}
    </span>
  )
}

export function BasisTag({ basis, named }: { basis: string; named: Words['named'] }): ReactElement {
  return (
    <span className="dtw-basis" data-basis={basis}>
      {named('basis', basis)}
    </span>
  )
}

export function SpecFacts({ spec, afterCheck }: { spec: Spec; afterCheck?: ReactNode }): ReactElement {
  const { t } = useScene()
  return (
    <>
      <Fact name={t('files')}>{spec.files.length > 0 ? <Codes items={spec.files} /> : t('files.none')}</Fact>
      <Fact name={t('after')}>{spec.after.join(', ')}</Fact>
      <Fact name={t('candidate')}>{spec.candidateOf}</Fact>
      <Fact name={t('route')}>{spec.route}</Fact>
      <Fact name={t('acceptance')}>{spec.acceptance}</Fact>
      <Fact name={t('command')}>{spec.command && <code>{spec.command}</code>}</Fact>
      <Fact name={t('check')}>
        {spec.check ? (
          <>
            <code>{spec.check}</code> {afterCheck}
          </>
        ) : (
          !spec.checked && t('unchecked')
        )}
      </Fact>
    </>
  )
}

export function Field({
  name,
  value,
  change,
}: {
  name: string
  value: string
  change(value: string): void
}): ReactElement {
  return <input aria-label={name} placeholder={name} value={value} onChange={({ target }) => change(target.value)} />
}

interface CommandProps {
  line: string
  className?: string
  label?: string
  disabled?: boolean
  children: ReactNode
}

/** Runs a slash command, once however often it is clicked. It keeps the focus meanwhile, as a disabled button would not. */
export function CommandButton({
  line,
  className = 'dtw-button',
  label,
  disabled,
  children,
}: CommandProps): ReactElement {
  const { run } = useScene()
  const [busy, setBusy] = useState(false)
  const press = async (): Promise<void> => {
    setBusy(true)
    await run(line)
    setBusy(false)
  }
  return (
    <button
      className={className}
      aria-label={label}
      title={label}
      disabled={disabled}
      aria-busy={busy}
      // The second half of a double click would land on whatever has taken this button's place.
      onClick={({ detail }) => busy || detail > 1 || press()}
    >
      {children}
    </button>
  )
}
