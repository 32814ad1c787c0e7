import { approvalBlock, checksBlock } from './gate';

const HEAD = 'abcdef0123456789abcdef0123456789abcdef01';
const OLDER = '1111111111111111111111111111111111111111';

/** Each event is a review `[author, verdict, commit]` or a comment `[author, body, edited]`. */
function block(needed, events) {
  const reviews = [];
  const comments = [];
  events.forEach(([author, what, extra], second) => {
    const at = new Date(second * 1000).toISOString();
    if (what.includes('refit'))
      comments.push({ id: second, author, body: what, edited: extra ?? false, at });
    else reviews.push({ author, verdict: what, commit: extra ?? HEAD, at });
  });
  return approvalBlock(needed, HEAD, { reviews, comments });
}

test.each([
  ['no review', 1, [], 'needs 1 approval'],
  ['no review, where none is needed', 0, [], undefined],
  ['an approval of the head', 1, [['a', 'approved']], undefined],
  ['an approval of an older head', 1, [['a', 'approved', OLDER]], 'needs 1 approval'],
  [
    'one person twice',
    2,
    [
      ['a', 'approved'],
      ['A', `/refit approve ${HEAD}`],
    ],
    'needs 1 more approval',
  ],
  [
    'two people',
    2,
    [
      ['a', 'approved'],
      ['b', 'approved'],
    ],
    undefined,
  ],
  [
    'an approval, then a remark',
    1,
    [
      ['a', 'approved'],
      ['a', 'commented'],
    ],
    undefined,
  ],
  ['a dismissed approval', 1, [['a', 'dismissed']], 'needs 1 approval'],
  [
    'an objection to an older head',
    1,
    [
      ['a', 'changes-requested', OLDER],
      ['b', 'approved'],
    ],
    'a requested changes',
  ],
  [
    'an objection, where no approval is needed',
    0,
    [['a', 'changes-requested']],
    'a requested changes',
  ],
  [
    'an objection, then approval',
    1,
    [
      ['a', 'changes-requested'],
      ['a', 'approved'],
    ],
    undefined,
  ],
  [
    'a comment that names the head',
    1,
    [['a', ` /refit approve ${HEAD.slice(0, 7)}\r\n`]],
    undefined,
  ],
  ['a comment that names the step too', 1, [['a', `/refit approve kubectl ${HEAD}`]], undefined],
  [
    'a comment, then an objection',
    1,
    [
      ['a', `/refit approve ${HEAD}`],
      ['a', 'changes-requested'],
    ],
    'a requested changes',
  ],
  ['a comment that names an older head', 1, [['a', `/refit approve ${OLDER}`]], 'needs 1 approval'],
  ['a comment that names no commit', 1, [['a', '/refit approve']], 'needs 1 approval'],
  ['a comment with too short a commit', 1, [['a', '/refit approve abc']], 'needs 1 approval'],
  ['an edited comment', 1, [['a', `/refit approve ${HEAD}`, true]], 'needs 1 approval'],
  ['a quoted comment', 1, [['a', `> /refit approve ${HEAD}\n\nNot yet.`]], 'needs 1 approval'],
])('approval: %s', (_, needed, events, expected) => {
  expect(block(needed, events)).toBe(expected);
});

test.each([
  ['all pass', { unit: 'passed', lint: 'passed' }, [], undefined],
  ['one fails', { unit: 'pending', lint: 'failed' }, [], 'check failed: lint'],
  ['one runs', { unit: 'pending', lint: 'passed' }, [], 'waiting for checks: unit'],
  ['one that is not required fails', { unit: 'passed', lint: 'failed' }, ['unit'], undefined],
  ['a required one has not reported', { lint: 'passed' }, ['unit'], 'waiting for checks: unit'],
])('checks: %s', (_, states, names, expected) => {
  const checks = Object.entries(states).map(([name, state]) => ({ name, state }));
  const required = names.map((name) => ({ name, matches: (other) => other === name }));
  expect(checksBlock(checks, required)).toBe(expected);
});
