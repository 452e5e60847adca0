# shellcheck shell=bash
# program_in COMMAND: the compiler itself in a command such as 'ccache g++ -m64'.
program_in() {
    local words word program=''
    read -ra words <<<"$1"
    for word in "${words[@]}"; do
        [[ $word != -* ]] || break
        program=$word
    done
    echo "$program"
}
