# What is installed beside the programs, and the packages.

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

add_custom_command(OUTPUT cmdq.1 COMMAND cmdq-browse manual > cmdq.1 DEPENDS cmdq-browse)
add_custom_target(manual ALL DEPENDS cmdq.1)
add_dependencies(programs manual)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cmdq.1 DESTINATION share/man/man1)
install(FILES ../README.md DESTINATION share/doc/cmdq)
install(FILES ../LICENSE DESTINATION share/doc/cmdq RENAME copyright)
install(DIRECTORY ../docs DESTINATION share/doc/cmdq)

# The notices of the libraries that are compiled in, where the system has them.
foreach(package libboost1.81-dev libc6-dev libcli11-dev libftxui-dev libsqlite3-dev libstdc++-12-dev
                libfmt-dev libqrcodegencpp-dev libtomlplusplus-dev libutf8proc-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/cmdq/licenses RENAME ${package} OPTIONAL)
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/ftxui/LICENSE DESTINATION share/doc/cmdq/licenses RENAME ftxui OPTIONAL)

# Empty, so that a package that is unpacked over an installation from git no longer counts as one.
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/source)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/source DESTINATION share/cmdq)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cmdq project")
set(CPACK_PACKAGE_DESCRIPTION "cmdq runs queued tasks through the official clients, continues in the same
session when a usage limit resets, and gathers what needs you in one inbox.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, tmux, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libnotify-bin, xdg-utils, fonts-nanum")
include(CPack)
