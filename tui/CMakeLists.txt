add_library(
  cmdq_tui STATIC
  add_bar.cpp background.cpp backlog_panels.cpp conversation_lines.cpp diff_view.cpp inbox/card_actions.cpp
  live_board.cpp marked_actions.cpp morning_view.cpp pager.cpp preview.cpp terminal_panel.cpp
  console.cpp dialogs.cpp draft.cpp global_keys.cpp header.cpp
  inbox/inbox_view.cpp inbox/page.cpp inbox/question_page.cpp inbox/quiz_page.cpp
  inbox/review_page.cpp inbox/session_tabs.cpp inbox/text_page.cpp inbox/tour.cpp input.cpp
  landing_actions.cpp lines.cpp list_panel.cpp main_view.cpp markdown_lines.cpp new_sessions.cpp painter.cpp reader.cpp
  scroll.cpp session_panels.cpp settings_panels.cpp side_panels.cpp suggestions.cpp tabs.cpp
  task_actions.cpp task_entry.cpp task_extras.cpp task_list_view.cpp text_editor.cpp ui.cpp
  update_offer.cpp)
target_link_libraries(cmdq_tui PUBLIC cmdq_api_plans cmdq_app_transcripts cmdq_print lib::ftxui Threads::Threads
                               PRIVATE cmdq_markdown)

add_executable(cmdq-screen main.cpp)
target_link_libraries(cmdq-screen PRIVATE cmdq_tui)
