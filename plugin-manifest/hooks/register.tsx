// /q and its band. This reports what happens in the session to cmdq, which keeps the stack and has
// all the rules, and does what the reply says.

import type { EngineInterface, Register, SessionState } from 'claude-code'

import type { Dispatch, Draft, Moment, News, Reply, Report, Row, Verb } from './messages.ts'

// `cmdq setup` writes the programs' own directory in here.
const PROGRAM = "${CLAUDE_PLUGIN_ROOT}/libexec/cmdq"
const MAX_MS_UNTIL_TURN = 10_000
const ROW_BUTTONS: [Verb, string][] = [['up', '↑'], ['down', '↓'], ['now', 'push'], ['edit', 'edit'], ['rm', 'x']]

let isInteractive = false
let joined = false
let state: SessionState = { status: 'idle' }
let inTurn = false
// Busy with what may be a turn whose start was not seen. Unlike inTurn, going idle ends it.
let mayBeInTurn = false
// A prompt has entered, and its turn is still to begin.
let turnIsDue = false
let turnsBegun = 0
let turnBeganAt = Date.now()
let permissionMode: string | undefined
let clearedFrom: string | undefined

let rows: Row[] = []
let waiting = ''
let editor: Draft | undefined
let filling: number | undefined
// The text that was unsent when cmdq closed this session's terminal is back, and cmdq has yet to hear.
let hasRestored = false
let triesToRestore = 20
let bandId = ''
let bandHadFocus = false

let lastReport: Promise<void> = Promise.resolve()

function program($: EngineInterface): string {
  return PROGRAM.replace(/^\$\{\w+\}/, () => $.plugin.root)
}

// Reports go one at a time, each with the session as it was when its news came.
function report($: EngineInterface, news: News): void {
  if (!isInteractive) return
  const then = { status: state.status, waiting_for: state.waitingFor, in_turn: inTurn || mayBeInTurn || turnIsDue }
  lastReport = lastReport
    .then(async () => obey($, await insist($, then, news)))
    .catch((error: unknown) => explain($, news, error))
}

// Without these cmdq would wait for ever on an entry, or send the next one into a limit.
async function insist($: EngineInterface, then: Moment, news: News): Promise<Reply> {
  const matters = rows.length > 0 && ['delivered', 'dropped', 'turn_ended'].includes(news.kind)
  for (let triesLeft = matters ? 5 : 0; triesLeft > 0; triesLeft--) {
    try {
      return await ask($, then, news)
    } catch {
      await $.clock.sleep(1000)
    }
  }
  return ask($, then, news)
}

async function ask($: EngineInterface, then: Moment, news: News): Promise<Reply> {
  const message: Report = {
    ...then,
    session_id: await $.session.id(),
    directory: await $.session.root(),
    transcript: (await $.session.info()).transcriptPath,
    cleared_from: clearedFrom,
    permission_mode: permissionMode,
    joined,
    editing: editor?.id ?? filling,
    prompt_box: (await $.prompt.read()).text,
    has_restored: hasRestored,
    news,
  }
  // With no CLAUDECODE, cmdq takes this for the person's word and not an agent's.
  const run = await $.process.run([program($), 'held', 'sync'], {
    stdin: JSON.stringify(message),
    env: { CLAUDECODE: '', CODEX_THREAD_ID: '', CLAUDE_PROJECT_DIR: message.directory },
  })
  if (run.exitCode !== 0) throw new Error(run.stderr.trim().replace(/^cmdq: /, ''))
  hasRestored = false
  if (message.cleared_from === clearedFrom && message.session_id !== clearedFrom) clearedFrom = undefined
  return JSON.parse(run.stdout) as Reply
}

async function obey($: EngineInterface, reply: Reply): Promise<void> {
  const { send, fill, edit } = reply
  // From a timer, since a prompt may not be submitted while a command runs.
  if (send) $.clock.after(0, () => void deliver($, send))
  if (edit) editor = edit
  if (rows.length + reply.rows.length > 0) $.ui.invalidate('ui.render')
  rows = reply.rows
  waiting = reply.waiting
  for (const line of reply.say) $.ui.log(line)
  if (edit) $.ui.focus({ requestId: bandId, key: 'editor' }).catch(() => undefined)
  if (fill && (await $.prompt.fill({ text: fill.text, mode: 'insert' })).isFilled) {
    filling = fill.id
    report($, { kind: 'pressed', verb: 'rm', id: fill.id })
  }
  if (reply.restore !== undefined) await restore($, reply.restore)
}

// cmdq offers the text with each reply until it is in the box, which is not drawn at first.
async function restore($: EngineInterface, text: string): Promise<void> {
  const separator = (await $.prompt.read()).text === '' ? '' : '\n'
  const filled = await $.prompt.fill({ text: separator + text, mode: 'append' })
  hasRestored = filled.isFilled
  if (hasRestored) report($, { kind: 'changed' })
  else if (filled.refusal === 'no_composer' && triesToRestore-- > 0) $.clock.after(500, () => report($, { kind: 'changed' }))
}

// With cmdq broken or gone, a session that holds nothing is not disturbed, and no text is lost.
async function explain($: EngineInterface, news: News, error: unknown): Promise<void> {
  const isPersons = news.kind === 'typed' || news.kind === 'rewrote'
  if (isPersons || rows.length > 0) $.ui.log(`/q failed: ${messageOf(error)}`)
  if (isPersons) await $.prompt.fill({ text: `/q ${news.text}`, mode: 'insert' }).catch(() => undefined)
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

async function deliver($: EngineInterface, { ids, text, into_turn, command }: Dispatch): Promise<void> {
  let refusal: string | undefined
  try {
    if (!command || !(await ranAsCommand($, command))) {
      const turnsBefore = turnsBegun
      refusal = (await $.prompt.submit({ text, asUser: true, wait: !into_turn })).drop
      if (refusal === undefined && !inTurn && turnsBegun === turnsBefore) expectTurn($)
    }
  } catch (error) {
    refusal = messageOf(error)
  }
  report($, refusal === undefined ? { kind: 'delivered', ids } : { kind: 'dropped', ids, reason: refusal })
}

// Otherwise the next entry would follow at once, however this one's turn ends.
function expectTurn($: EngineInterface): void {
  const turnsBefore = turnsBegun
  turnIsDue = true
  $.clock.after(MAX_MS_UNTIL_TURN, () => {
    if (turnsBegun !== turnsBefore) return
    turnIsDue = false
    report($, { kind: 'changed' })
  })
}

async function ranAsCommand($: EngineInterface, command: NonNullable<Dispatch['command']>): Promise<boolean> {
  try {
    await $.command.run(command)
  } catch (error) {
    if (messageOf(error).includes('no command named')) return false
    throw error
  }
  mayBeInTurn = !inTurn && state.status === 'busy' // A skill's turn may be about to begin.
  return true
}

async function hearOutsideChanges($: EngineInterface): Promise<void> {
  for await (const { stream } of $.process.spawn({ argv: [program($), 'held', 'watch'] })) {
    if (stream === 'stdout') report($, { kind: 'changed' })
  }
}

// The same answer as cmdq-hook gives where this module does not run.
async function answerSlashCommand($: EngineInterface, name: string, args: string): Promise<void> {
  const run = await $.process.run([`${program($)}-hook`, 'event'], {
    stdin: JSON.stringify({ hook_event_name: 'UserPromptExpansion', command_name: name, command_args: args }),
    env: { CLAUDE_PROJECT_DIR: await $.session.root() },
  })
  for (const line of (JSON.parse(run.stdout) as { reason: string }).reason.split('\n')) $.ui.log(line)
}

function closeEditor($: EngineInterface, text?: string): void {
  const edited = editor
  if (!edited) return
  if (text !== undefined) report($, { kind: 'rewrote', id: edited.id, text })
  editor = undefined
  $.ui.invalidate('ui.render')
  report($, { kind: 'changed' })
}

export const register: Register = (on, options) => {
  joined = options.joined === true

  on('session.start', async ($, e, next) => {
    isInteractive = e.isInteractive
    if (isInteractive) {
      await $.command.register({
        name: 'q',
        description: 'Hold a prompt until the running turn ends',
        argumentHint: '[TEXT | status | up N | down N | mv N M | now N | edit N | rm N | clear | send]',
        immediate: true,
      })
      state = (await $.session.info()).state ?? state
      mayBeInTurn = state.status !== 'idle'
      report($, { kind: 'loaded' })
      hearOutsideChanges($).catch(() => undefined)
    }
    return next(e)
  })

  on('session.end', ($, e, next) => {
    if (e.reason === 'clear') clearedFrom ??= e.sessionId
    return next(e)
  })

  // Unlike session.start, this comes after /clear and /resume too.
  on('classic.SessionStart', ($, e, next) => {
    if (e.source !== 'startup') report($, { kind: 'changed' })
    return next(e)
  })

  on('classic.UserPromptSubmit', ($, e, next) => {
    permissionMode = e.permission_mode ?? permissionMode
    return next(e)
  })

  on('classic.PostToolUse', ($, e, next) => {
    if (!e.agent_id) permissionMode = e.permission_mode ?? permissionMode
    return next(e)
  })

  on('session.state', ($, e, next) => {
    state = e
    mayBeInTurn &&= e.status !== 'idle'
    report($, { kind: 'changed' })
    return next(e)
  })

  // No other event tells that the person has cancelled the client's wait for a reset.
  on('session.append', { door: 'notice' }, ($, e, next) => {
    for (const block of e.message.content) {
      if (typeof block.text === 'string') report($, { kind: 'noticed', text: block.text })
    }
    return next(e)
  })

  on('turn.start', ($, e, next) => {
    if (e.agentId === undefined) {
      inTurn = true
      turnIsDue = false
      turnsBegun++
      turnBeganAt = Date.now()
      report($, { kind: 'turn_began', text: e.text.slice(0, 400).replace(/[\ud800-\udbff]$/, '') })
    }
    return next(e)
  })

  // Nothing may be reported as idle ahead of this, or the next entry would go into an error.
  on('turn.complete', ($, e, next) => {
    if (e.agentId === undefined) {
      inTurn = mayBeInTurn = false
      report($, { kind: 'turn_ended', reason: e.reason, began_at: turnBeganAt })
    }
    return next(e)
  })

  // Any text in the result would be shown to the model, along with the command's arguments.
  on('command.run', { command: 'q' }, ($, e) => {
    if (e.origin.kind === 'composer' || e.origin.kind === 'bridge') report($, { kind: 'typed', text: e.args })
    return {}
  })

  // Once any plugin hooks command.run, a command that a classic hook blocks stays in the prompt box.
  on('command.run', { command: /^cmdq:(add|list|status|usage)$/ }, async ($, e, next) => {
    if (!isInteractive) return next(e)
    await answerSlashCommand($, e.command, e.args)
    return {}
  })

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    const hasFocus = e.props.isFocused === true
    if (bandHadFocus && !hasFocus) $.clock.after(0, () => closeEditor($))
    bandHadFocus = hasFocus
    if (rows.length === 0 || e.props.hasSurvey) return next(e)
    bandId = e.requestId
    const { Box, Button, Input, Text } = $.ui.resolve(e)
    const button = (verb: Verb, label: string, id?: number) => (
      <Button key={`${verb}${id ?? ''}`} label={label} onPress={() => report($, { kind: 'pressed', verb, id })} />
    )
    const editorFor = ({ text }: Draft) => (
      <Input
        key="editor"
        value={text}
        rows={Math.min(text.split('\n').length + 1, 6)}
        submitLabel="save"
        onSubmit={(edited: string) => closeEditor($, edited)}
      />
    )
    return (
      <Box flexDirection="column">
        {rows.map(({ id, line }) =>
          editor?.id === id ? (
            editorFor(editor)
          ) : (
            <Box key={`row${id}`} gap={1}>
              <Box flexGrow={1}><Text wrap="truncate-end">{line}</Text></Box>
              <Box flexShrink={0}>{ROW_BUTTONS.map(([verb, label]) => button(verb, label, id))}</Box>
            </Box>
          ),
        )}
        <Box gap={1}>
          <Box flexGrow={1}><Text dimColor>{`/q: ${rows.length} held${waiting && `, ${waiting}`}`}</Text></Box>
          <Box flexShrink={0}>{button('send', 'send')}{button('clear', 'clear')}</Box>
        </Box>
      </Box>
    )
  })
}
