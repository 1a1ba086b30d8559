# Reads one --help. `form` says what to print: its man "page", its "commands", or the "cases" of
# completion.bash. `words` is the command, such as "spate map check".

function roff(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  while (sub(/`/, "\\fB", text)) sub(/`/, "\\fR", text)
  return "\\&" text
}

function page_of(command) {
  gsub(/ /, "-", command)
  return command
}

function add_command(name, about) {
  commands[++command_count] = name
  abouts[command_count] = about
}

# What an option takes, from its help, which ends like "(low, high or off; default off)".
function values_of(i,    list) {
  if (match(helps[i], /\([a-z0-9-]+(, [a-z0-9-]+)* or [a-z0-9-]+(; default [^)]*)?\)$/)) {
    list = substr(helps[i], RSTART + 1)
    sub(/[;)].*/, "", list)
    gsub(/,| or/, "", list)
    return "words='" list "'"
  }
  return values[i] ~ /DIR/ ? "paths=-d" : values[i] ~ /FILE|OUT/ ? "paths=-f" : ""
}

function print_cases(    i, all) {
  for (i = 1; i <= command_count; i++) all = all commands[i] " "
  for (i = 1; i <= option_count; i++) {
    all = all options[i] " "
    if (values[i] != "") printf "    '%s %s') %s ;;\n", words, options[i], values_of(i)
  }
  printf "    '%s') words='%s--help'%s ;;\n", words, all, takes_paths ? " paths=-f" : ""
}

function print_page(    i, parent, related) {
  printf ".TH %s 1 \"\" \"Spate %s\" \"Spate\"\n.nh\n.ad l\n", toupper(page_of(words)), release
  printf ".SH NAME\n%s \\- %s\n", page_of(words), summary
  printf ".SH SYNOPSIS\n.nf\n%s.fi\n", synopsis
  if (description != "") printf ".SH DESCRIPTION\n%s", description
  if (command_count) print ".SH COMMANDS"
  for (i = 1; i <= command_count; i++) {
    printf ".TP\n.B %s\n%s\n", commands[i], roff(abouts[i])
    related = related ",\n.BR " page_of(words " " commands[i]) " (1)"
  }
  if (option_count) print ".SH OPTIONS"
  for (i = 1; i <= option_count; i++) {
    if (titles[i] != "" && titles[i] != "Options") printf ".SS %s\n", titles[i]
    printf ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(options[i]), roff(values[i]), roff(helps[i])
  }
  parent = words
  if (sub(/ [^ ]*$/, "", parent)) related = related ",\n.BR " page_of(parent) " (1)"
  printf ".SH SEE ALSO\n%s%sThe manual, in share/doc/spate.\n", substr(related, 3), related ? ".\n" : ""
}

# A further line of usage may bring in a command, as "spate load merge" does.
/^Usage: / || (in_usage && /^ /) {
  line = substr($0, 8)
  synopsis = synopsis roff(line) "\n"
  split(substr(line, length(words) + 2), rest, " ")
  if (rest[1] ~ /^[a-z]+$/) add_command(rest[1], "the " rest[1] " form of " words)
  else if (line ~ /FILE|DIR/ && line !~ /COMMAND|ACTION/) takes_paths = 1
  in_usage = 1
  next
}
{ in_usage = 0 }
/^$/ { gap = 1; next }
/^[A-Z].*:$/ && gap { title = substr($0, 1, length($0) - 1); next }
/^  -/ {
  options[++option_count] = $1
  titles[option_count] = title
  title = ""
  line = substr($0, length($1) + 4)
  values[option_count] = substr(line, 1, index(line " ", " ") - 1)
  sub(/^[^ ]* */, "", line)
  helps[option_count] = line
  next
}
/^   / && option_count {
  sub(/^ +/, helps[option_count] == "" ? "" : " ")
  helps[option_count] = helps[option_count] $0
  next
}
/^  [a-z]+  / && !option_count {
  line = $0
  sub(/^ +[a-z]+ +/, "", line)
  add_command($1, line)
  next
}
{
  description = description (gap && description != "" ? ".PP\n" : "") roff($0) "\n"
  gap = 0
}

END {
  if (form == "page") print_page()
  if (form == "cases") print_cases()
  for (n = 1; form == "commands" && n <= command_count; n++) print commands[n], abouts[n]
}
