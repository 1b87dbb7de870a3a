#!/usr/bin/env bash
# archive-files.sh FOLDER: puts there all of the release archive that is not built. That is the
# launchers, the chart, the manual, and what the manual's commands and links lead to.
set -euo pipefail
stage=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

# docker/.env is where the manual has its reader keep secrets.
copy() { tar -c --exclude=.env --exclude=__pycache__ --exclude='.*_cache' "$@" | tar -x -C "$stage"; }

cp -R cli/src/archive/. "$stage"
copy ./*.md docs helm docker scripts/image.sh bench/peers bench/step-times testdata/models/{llama3,gemma3}

# follow PAGE: copies what it links to and the archive lacks, and follows the pages among that.
follow() {
  local link target
  while read -r link; do
    target=$(dirname "$1")/$link
    if [[ $link != *:* && -e $target && ! -e $stage/$target ]]; then
      target=$(cd "$(dirname "$target")" && pwd)/$(basename "$target")
      target=${target#"$PWD"/}
      copy "$target"
      if [[ $target == *.md ]]; then follow "$target"; fi
    fi
  done < <(grep -oE '\]\([^)# ]+' "$1" | cut -c3-)
}
for page in ./*.md docs/*.md; do follow "$page"; done
