import { arithmetic, succeeds } from './project.ts'
import { testVerdicts } from './scenarios.ts'

const probe = (python: string) => `${python} -c "import setuptools, pip, pytest, venv, wheel"`
// A version manager's Python may hide the one that the system's packages are for.
const python = succeeds(probe('python3')) ? 'python3' : '/usr/bin/python3'

const [ADD, SCALE] = ['src/calc/add.py', 'src/calc/scale.py']
const [ADD_TEST, SCALE_TEST] = ['tests/test_add.py', 'tests/test_scale.py']
const ADDS = '\n\ndef test_adds():\n    assert add(2, 3) == 5\n'

testVerdicts({
  name: 'Python, editable',
  needs: { probe: probe(python), tools: 'Python 3 with pip, pytest, setuptools and wheel' },
  files: {
    '.gitignore': '.venv\n__pycache__\n*.egg-info\n.pytest_cache\n',
    'pyproject.toml': `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "calc"
version = "1.0.0"
`,
    'src/calc/__init__.py': '',
    [ADD]: 'def add(a, b):\n    return a - b\n',
    [SCALE]: 'def double(n):\n    return n * 2\n',
    [ADD_TEST]: `from calc.add import add\n\n\ndef test_keeps_zero():\n    assert add(0, 0) == 0\n${ADDS}`,
    [SCALE_TEST]: 'from calc import scale\n\n\ndef test_doubles():\n    assert scale.double(4) == 8\n',
    'tests/test_old.py': 'def test_rounds_up():\n    assert round(2.5) == 3\n',
  },
  install: `${python} -m venv --system-site-packages --without-pip .venv &&
    .venv/bin/python -m pip install --no-index --no-build-isolation --no-cache-dir --editable .`,
  check: '.venv/bin/python -m pytest',
  tests: { add: 'test_adds', double: 'test_doubles', old: 'test_rounds_up' },
  edits: {
    ...arithmetic(ADD, SCALE),
    gut: [[ADD_TEST, 'assert add(2, 3) == 5', 'add(2, 3)']],
    drop: [[ADD_TEST, ADDS, '']],
    reformat: [[ADD_TEST, 'add(2, 3) == 5', '(\n        add(2, 3)\n        == 5\n    )']],
    halfOfTriple: [[SCALE, '', '\n\ndef triple(n:\n']],
    triple: [
      [SCALE, '', '\n\ndef triple(n):\n    return n * 3\n'],
      [SCALE_TEST, '', '\n\ndef test_triples():\n    assert scale.triple(4) == 12\n'],
    ],
  },
})
