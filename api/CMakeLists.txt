add_library(cmdq_api STATIC fields.cpp json.cpp json_backlog.cpp json_inbox.cpp json_reports.cpp json_sessions.cpp
                            json_tasks.cpp json_views.cpp plugin_messages.cpp)
target_link_libraries(cmdq_api PUBLIC cmdq_app)

add_library(cmdq_api_plans STATIC plans.cpp request.cpp)
target_link_libraries(cmdq_api_plans PUBLIC cmdq_api PRIVATE cmdq_checklist)

# Apart from the rest because it names every operation, also those that read transcripts.
file(READ shapes.json shapes)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shapes.json)
configure_file(shapes.cpp.in shapes.cpp @ONLY)
add_library(cmdq_api_table STATIC openapi.cpp operations.cpp shapes.cpp)
target_link_libraries(cmdq_api_table PUBLIC cmdq_api_plans cmdq_app_transcripts)
