// Some tools keep the project's real path, and so run the real files from within a copy. Whoever gets one is told.
import { lines } from '../../base/text.ts'

const CAVEATS: [RegExp, string][] = [
  [
    /(^|\/)(pyproject\.toml|setup\.py)$/,
    "An editable Python install outside the copy still imports the real files. Use the copy's own environment, or put the copy's source first on PYTHONPATH.",
  ],
  [
    /(^|\/)(CMakeLists\.txt|configure(\.ac)?|meson\.build)$/,
    'A build folder that was configured before still compiles the real files. Configure a new one in the copy.',
  ],
]

export function copyCaveats(files: Iterable<string>): string {
  const paths = [...files]
  return lines(...CAVEATS.map(([sign, caveat]) => paths.some((path) => sign.test(path)) && caveat))
}
