# What is installed beside the programs.

# cmdq finds these at ../share/cmdq from itself, whether built or installed.
set(shared ${PROJECT_BINARY_DIR}/share/cmdq)
file(MAKE_DIRECTORY ${shared})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/plugin-manifest ${shared}/plugin SYMBOLIC)
install(DIRECTORY ../plugin-manifest/ DESTINATION share/cmdq/plugin USE_SOURCE_PERMISSIONS
        REGEX "/plugin-manifest/(tests|.claude-plugin/types)$" EXCLUDE)
foreach(name cmdq-menu.xml completion.bash completion.fish completion.zsh tmux.conf)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${shared}/${name} SYMBOLIC)
  install(FILES ${name} DESTINATION share/cmdq)
endforeach()

foreach(name cmdq cq)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${name})
  install(FILES completion.fish DESTINATION share/fish/vendor_completions.d RENAME ${name}.fish)
endforeach()
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
install(FILES completion.zsh DESTINATION share/zsh/vendor-completions RENAME _cmdq)
install(FILES completion.zsh DESTINATION share/zsh/site-functions RENAME _cmdq)

# A program for another system cannot be run, so scripts/package adds the everyday build's page.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT cmdq.1 COMMAND cmdq-browse manual > cmdq.1 DEPENDS cmdq-browse)
  add_custom_target(manual ALL DEPENDS cmdq.1)
  add_dependencies(programs manual)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cmdq.1 DESTINATION share/man/man1)
endif()
install(PROGRAMS ../install.sh DESTINATION share/cmdq)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/cmdq)
install(FILES ../LICENSE DESTINATION share/doc/cmdq RENAME copyright)
install(DIRECTORY ../docs DESTINATION share/doc/cmdq)
