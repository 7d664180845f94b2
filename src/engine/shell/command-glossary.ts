/**
 * What common programs do, and their most used subcommands and options, in the words that someone would search by.
 * A program is followed by its own words, and then by `argument: words` after each bar. One-letter options may be run together.
 */
export const COMMAND_GLOSSARY = `
alias define shortcut
apt package | update: refresh index | remove: uninstall
apt-get package | update: refresh index | remove: uninstall
awk print field column
basename file name without directory
bg resume job background
bzip2 compress | -d: decompress
cal calendar month
cat print content concatenate | -n: number lines
cd change directory folder
chgrp change group | -R: recursively
chmod change permission mode | -R: recursively | +x: executable
chown change owner ownership | -R: recursively
cmp compare files
column format table
comm compare common lines
cp copy | -r: recursively | -R: recursively | -p: preserve | -n: no overwrite
cpio copy archive
crontab schedule job
curl download request url http | -I: header | -L: follow redirect | -o: save
cut extract field column | -c: characters
date time | -u: UTC
dd copy bytes disk
df free disk space usage file system
diff compare difference | -r: recursively
dig DNS lookup domain address
dirname parent directory path
docker container | ps: list running | rm: remove delete | rmi: remove delete image | build: image | exec: shell inside | prune: clean unused
du disk usage size | -s: total | -h: human readable
echo print
egrep search match pattern
env environment variables
export set environment variable
fg resume job foreground
file type
find search files directory folder | -name: named | -iname: named case insensitive | -type f: regular | -type d: directories folders | -type l: symbolic links | -mtime: modified days | -mmin: modified minutes | -atime: accessed days | -amin: accessed minutes | -ctime: changed days | -cmin: changed minutes | -newer: modified after | -size: larger smaller | -perm: permission | -user: owned | -prune: exclude skip | -maxdepth: levels | -delete: remove | -ls: list | -regex: match pattern | .: current | ~: home | /: whole system
fold wrap lines width
free memory usage
git | checkout: switch branch | switch: branch | reset: undo | revert: undo | restore: undo discard | stash: shelve changes | log: history | blame: who changed | clone: download repository | fetch: download remote | pull: update remote | push: upload remote | rm: remove delete | mv: move rename | clean: remove untracked | bisect: regression
grep search match pattern containing | -r: recursively | -R: recursively | -i: ignore case | -v: exclude without | -l: file names | -c: count | -n: line number | -w: whole word
groups user membership
gunzip decompress uncompress
gzip compress | -d: decompress
head first lines | -c: bytes
history previous commands
hostname machine host name | -i: IP address | -I: IP address
id user group
ifconfig network interface IP address
ip network interface address
jobs background list
join merge lines common field
journalctl service logs
jq JSON parse
kill stop terminate process signal
killall stop terminate process
kubectl Kubernetes cluster | get: list | apply: deploy | delete: remove | exec: shell inside
less view page
ln create link | -s: symbolic symlink
ls list files directory | -l: long | -a: hidden | -t: time | -S: size | -R: recursively
lsof open files port process
make build
md5sum md5 checksum hash
mkdir create directory folder | -p: parents
mktemp create temporary file | -d: directory
more view page
mount file system
mv move rename
nc network port connect
netstat network connections ports
nl number lines
nohup background
nslookup DNS lookup domain address
od dump bytes octal hexadecimal
openssl certificate key TLS
paste merge join lines
pgrep process id PID
ping host reachable network
pip Python package | freeze: list | uninstall: remove
pkill stop terminate process
printf print format
ps list running process
pstree process tree
psql Postgres database
pwd current working directory
read input variable | -p: prompt
readlink resolve symbolic link absolute path
realpath resolve absolute path
rev reverse characters
rg search match pattern
rm remove delete | -r: recursively | -R: recursively | -f: force
rmdir remove delete empty directory folder
rsync copy synchronize transfer | -z: compress
scp copy transfer remote host
sed replace substitute text | -i: edit place
seq sequence numbers
set shell option
sha1sum checksum hash
sha256sum checksum hash
shopt shell option | -s: enable | -u: disable
shuf shuffle random
sleep wait seconds
sort order | -n: numerically | -r: reverse descending | -u: unique
source load execute script
split file pieces parts | -l: lines | -b: size
ss network sockets ports
ssh connect login remote host | -L: forward port tunnel | -R: forward port tunnel | -i: key
ssh-keygen generate key
stat file status size time
su switch user
systemctl service
tac reverse lines
tail last lines | -f: follow
tar archive | -c: create | -x: extract unpack | -t: list | -z: gzip compress | -j: bzip2 compress
tee write output file | -a: append
tmux terminal session
top process CPU memory usage
touch create empty file timestamp
tr replace translate characters | -d: delete remove
tree list directory
umount unmount
uname system kernel | -r: release version | -m: architecture
uniq unique duplicate lines | -c: count
unset remove variable
unzip extract archive
watch repeat every seconds
wc count | -l: number lines | -w: words | -c: bytes
wget download url
which path location executable
who logged users
whoami current user name
xxd dump bytes hexadecimal
yes repeat answer
zcat decompress print
zip compress archive
`;
