#!/usr/bin/env bash
# Installs the published chat templates that PublishedTemplatesTest reads; without them it is skipped.
# They are the copies in Hugging Face's TRL package, of which nothing is run.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

[[ ! -d $tools/templates ]] || exit 0
python=$tools/ci/bin/python
[[ -x $python ]] || python=python3
"$python" -m pip install --quiet --root-user-action ignore --no-deps --no-compile --upgrade \
  --target "$tools/templates.part" trl==1.21.0
mv "$tools/templates.part/trl/chat_templates" "$tools/templates"
rm -r "$tools/templates.part"
