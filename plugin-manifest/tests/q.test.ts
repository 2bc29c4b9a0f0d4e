import type { On } from 'claude-code'
import { expect, mock, test, type Engine } from 'claude-code/testing'

import type { News, Reply, Report } from '../hooks/messages.ts'

const ROWS = [{ id: 7, line: '1. first' }, { id: 9, line: '2. second' }]
const BAND = {
  hasSurvey: false,
  isCollapsed: false,
  isWorking: true,
  maxRows: 10,
  bodyColumns: 80,
  scroll: { offset: 0, bodyRows: 10 },
  view: {},
}

// Starts a session in which `answer` stands in for cmdq. A string from it is an error message.
async function start($: Engine, on: On, answer: (news: News) => Partial<Reply> | string, drop?: string) {
  const clock = mock.clock(on)
  const seen = { reports: [] as Report[], submitted: [] as string[], filled: [] as string[], logged: [] as string[] }
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('turn.start', (_, e) => ({ turnId: e.turnId }))
  on('turn.complete', () => ({ text: '' }))
  on('session.state', (_, e) => ({ status: e.status }))
  on('session.id', () => ({ value: 'a-session' }))
  on('session.root', () => ({ value: '/shop' }))
  on('session.info', () => ({ value: { transcriptPath: '/transcript' } }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('ui.log', (_, e) => (seen.logged.push(e.text), { value: undefined }))
  on('prompt.read', () => ({ value: { text: seen.filled.join(''), cursor: 0 } }))
  on('prompt.fill', (_, e) => (seen.filled.push(e.text), { isFilled: true }))
  on('prompt.submit', (_, e) => (seen.submitted.push(e.text), drop ? { drop } : { text: e.text }))
  on('process.run', (_, e) => {
    const report = JSON.parse(e.init?.stdin ?? '') as Report
    seen.reports.push(report)
    const reply = answer(report.news)
    const failed = typeof reply === 'string'
    return {
      value: {
        exitCode: failed ? 1 : 0,
        stdout: failed ? '' : JSON.stringify({ rows: ROWS, waiting: '', say: [], ...reply }),
        stderr: failed ? reply : '',
        isStdoutTruncated: false,
        isStderrTruncated: false,
      },
    }
  })
  await $.session.start({ cwd: '/shop', surface: 'terminal', isInteractive: true })
  const settle = async () => {
    await clock.settle()
    await clock.advance(1)
    await clock.settle()
    return seen.reports.map(report => report.news)
  }
  await settle()
  return { ...seen, clock, settle }
}

function typeQ($: Engine, args: string, origin: 'composer' | 'peer' = 'composer') {
  return $.command.run({ command: 'q', args, origin: { kind: origin }, presentation: { isFullscreen: true, columns: 80 } })
}

test('/q passes on what the person typed, and shows the model nothing', async ($, on) => {
  const session = await start($, on, () => ({}))
  expect((await typeQ($, 'a secret')).text).toBeUndefined()
  await typeQ($, 'not by the person', 'peer')
  expect(await session.settle()).toEqual([{ kind: 'loaded' }, { kind: 'typed', text: 'a secret' }])
})

test('text that cmdq cannot hold goes back into the prompt box', async ($, on) => {
  const session = await start($, on, () => 'cmdq: the disk is full')
  expect(session.logged).toEqual([])
  await typeQ($, 'keep me')
  await session.settle()
  expect(session.logged).toEqual(['/q failed: the disk is full'])
  expect(session.filled).toEqual(['/q keep me'])
})

for (const drop of [undefined, 'the session was stopped']) {
  test(`a prompt is confirmed only if it entered (${drop ?? 'it did'})`, async ($, on) => {
    const send = { ids: [7], text: 'first', into_turn: false }
    const session = await start($, on, news => (news.kind === 'loaded' ? { send } : {}), drop)
    expect(session.submitted).toEqual(['first'])
    expect((await session.settle()).at(-1)).toEqual(
      drop ? { kind: 'dropped', ids: [7], reason: drop } : { kind: 'delivered', ids: [7] },
    )
  })
}

test('a prompt that entered counts as a turn, unless none comes of it', async ($, on) => {
  const send = { ids: [7], text: 'first', into_turn: false }
  const session = await start($, on, news => (news.kind === 'loaded' ? { send } : {}))
  await $.session.state({ status: 'idle' })
  await session.settle()
  await session.clock.advance(10_000)
  await session.settle()
  expect(session.reports.slice(1).map(report => [report.news.kind, report.in_turn])).toEqual([
    ['delivered', true],
    ['changed', true],
    ['changed', false],
  ])
})

test("a subagent's turn is not reported, and does not end the main one", async ($, on) => {
  const session = await start($, on, () => ({}))
  await $.turn.start({ text: 'work', turnId: 'main' })
  await $.turn.complete({ turnId: 'side', agentId: 'a', reason: 'answer', answer: '', durationMs: 1, isAborted: false })
  await typeQ($, 'later')
  expect((await session.settle()).map(news => news.kind)).toEqual(['loaded', 'turn_began', 'typed'])
  expect(session.reports.at(-1)?.in_turn).toBe(true)
})

test('going idle does not end a turn before its outcome is known', async ($, on) => {
  const session = await start($, on, () => ({}))
  await $.turn.start({ text: 'work', turnId: 'main' })
  await $.session.state({ status: 'idle' })
  await $.turn.complete({ turnId: 'main', reason: 'error', answer: '', durationMs: 1, isAborted: false })
  await session.settle()
  expect(session.reports.slice(-2).map(report => [report.news.kind, report.in_turn])).toEqual([
    ['changed', true],
    ['turn_ended', false],
  ])
})

test('each button names its entry, and the editor has all of its lines', { options: { joined: true } }, async ($, on) => {
  const edit = { id: 9, text: 'second\nand its other line' }
  const session = await start($, on, news => (news.kind === 'pressed' && news.verb === 'edit' ? { edit } : {}))
  const band = await $.ui.mount({ plugin: 'cmdq', surface: 'terminal', component: 'AbovePrompt', props: BAND })
  for (const key of ['up9', 'down7', 'now9', 'rm7', 'send', 'clear', 'edit9']) await band.press({ key })
  const pressed = (await session.settle()).flatMap(news => (news.kind === 'pressed' ? [`${news.verb} ${news.id}`] : []))
  expect(pressed).toEqual(['up 9', 'down 7', 'now 9', 'rm 7', 'send undefined', 'clear undefined', 'edit 9'])

  expect((await band.find({ key: 'editor' }))?.text).toBe(edit.text)
  await band.input({ key: 'editor', text: 'changed\ntoo' })
  expect((await session.settle()).at(-2)).toEqual({ kind: 'rewrote', id: 9, text: 'changed\ntoo' })
  expect(session.reports.at(-1)?.joined).toBe(true)
})

test('unsent text is put back once, however many reports are under way', async ($, on) => {
  let isKept = false
  const session = await start($, on, () => {
    isKept &&= !session.reports.at(-1)?.has_restored
    return isKept ? { restore: 'half a thought' } : {}
  })
  isKept = true
  await $.session.state({ status: 'busy' })
  await $.session.state({ status: 'idle' })
  await session.settle()
  expect(session.filled).toEqual(['half a thought'])
  expect(isKept).toBe(false)
  expect(session.reports.at(-1)?.prompt_box).toBe('half a thought')
})
