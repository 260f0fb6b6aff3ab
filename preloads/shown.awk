# The shim asks go and cargo for every test's name. This takes out again what the command did not ask for.

view == "cargo" {
  if (/^ +(Compiling|Finished|Running|Doc-tests|Blocking|Locking|Updating|Download(ing|ed)) /) next
  if (/^test .* \.\.\. ok$/) { printf "."; dots = 1; next }
  if (/^test .* \.\.\. ignored/) { printf "i"; dots = 1; next }
  if (dots) print ""
  dots = 0
  print
  next
}

function show(    at) {
  for (at = 0; at < held; at++) print lines[at]
  forget()
}

function forget() {
  held = 0
  split("", lines)
  split("", logs)
}

# Go shows a test's log only if it fails. Where packages are named, the same goes for a package's output.
/^=== (RUN|PAUSE|CONT|NAME) / { test = $3; next }
/^ *--- (PASS|SKIP): / { delete logs[$3]; next }
/^ *--- FAIL: / {
  gsub(/\n/, "\n" substr($0, 1, index($0, "-") - 1), logs[$3])
  lines[held++] = $0 logs[$3]
  delete logs[$3]
  next
}
/^    / && test != "" { if (length(logs[test]) < 100000) logs[test] = logs[test] "\n" $0; next }
/^ok  \t/ && view == "go-packages" { forget(); test = ""; print; next }
/^(ok  |FAIL|\?   )\t|^\t[^\t]+\t\tcoverage: / { show(); test = ""; print; next }
{ lines[held++] = $0; if (held > 100000) show() }
END { show() }
