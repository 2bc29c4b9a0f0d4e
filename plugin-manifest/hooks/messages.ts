// What passes between this plugin and `cmdq held sync`; cli/live/plugin_messages.hpp is the other side.

export type Verb = 'up' | 'down' | 'now' | 'edit' | 'rm' | 'send' | 'clear'

export type News =
  | { kind: 'loaded' | 'changed' }
  | { kind: 'turn_began' | 'typed' | 'noticed'; text: string }
  | { kind: 'turn_ended'; reason: string; began_at: number }
  | { kind: 'pressed'; verb: Verb; id?: number }
  | { kind: 'rewrote'; id: number; text: string }
  | { kind: 'delivered'; ids: number[] }
  | { kind: 'dropped'; ids: number[]; reason: string }

export type Moment = { status: 'idle' | 'busy' | 'waiting'; waiting_for?: string; in_turn: boolean }

export type Report = Moment & {
  session_id: string
  directory: string
  transcript: string
  cleared_from?: string
  permission_mode?: string
  joined: boolean
  editing?: number
  prompt_box: string
  has_restored: boolean
  news: News
}

export type Row = { id: number; line: string }
export type Draft = { id: number; text: string }

export type Dispatch = {
  ids: number[]
  text: string
  into_turn: boolean
  command?: { command: string; args: string }
}

export type Reply = {
  rows: Row[]
  waiting: string
  say: string[]
  fill?: Draft
  edit?: Draft
  restore?: string
  send?: Dispatch
}
