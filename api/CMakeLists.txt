add_library(cmdq_api STATIC fields.cpp json.cpp json_backlog.cpp json_inbox.cpp json_reports.cpp json_sessions.cpp
                            json_tasks.cpp plugin_messages.cpp)
target_link_libraries(cmdq_api PUBLIC cmdq_app nlohmann_json::nlohmann_json)

add_library(cmdq_api_plans STATIC plans.cpp request.cpp)
target_link_libraries(cmdq_api_plans PUBLIC cmdq_api PRIVATE cmdq_checklist)

# Apart from the rest because it names every operation, also those that read transcripts.
add_library(cmdq_api_table STATIC operations.cpp)
target_link_libraries(cmdq_api_table PUBLIC cmdq_api_plans cmdq_app_transcripts)
