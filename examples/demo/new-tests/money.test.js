import assert from 'node:assert/strict'
import { test } from 'node:test'
import { formatCents } from '../src/money.js'

test('thousands are grouped', () => assert.equal(formatCents(125_000), '$1,250.00'))
test('a refund has its sign in front', () => assert.equal(formatCents(-450), '-$4.50'))
