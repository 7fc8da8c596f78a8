#!/usr/bin/env bash
# copy_licences.sh FOLDER FILE...: copies the licences of the system's packages that hold the files.
# SOURCES.txt names each package's source, which the LGPL asks of whoever passes the wheel on.
set -euo pipefail
folder=$1
shift
mkdir -p "$folder"
for file; do
    file=$(realpath "$file")
    texts=()
    # dpkg may know the file by its path before /lib became a link to /usr/lib.
    if package=$(dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}" 2>/dev/null); then
        package=${package%%: *}
        source=$(dpkg-query --show --showformat '${source:Package} ${source:Version}' "$package")
        texts=("/usr/share/doc/${package%:*}/copyright")
        mapfile -t -O 1 texts < <(grep -soE '/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]' "${texts[0]}" | sort -u)
    elif source=$(rpm --query --file "$file" --queryformat '%{NAME} %{SOURCERPM}' 2>/dev/null); then
        mapfile -t texts < <(rpm --query --file "$file" --licensefiles)
    fi
    if [[ -f ${texts[0]:-} ]]; then
        install -D --mode 644 --target-directory "$folder/${source%% *}" "${texts[@]}"
        echo "${file##*/}: from the source package $source"
    else
        echo "${file##*/}: no licence was found; add it before you pass this wheel on" | tee /dev/stderr
    fi
done >"$folder/SOURCES.txt"
