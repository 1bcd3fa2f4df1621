package pgtest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
)

// shutdown ends the server and its sessions at once.
const shutdown = syscall.SIGQUIT

const nobody = 65534

// unprivileged returns a maker of commands that run the programs of bin in dir. PostgreSQL refuses
// to run as root, so root gives dir and the commands to nobody.
func unprivileged(bin, dir string) (func(string, ...string) *exec.Cmd, error) {
	var account *syscall.Credential
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, program), args...)
		cmd.Dir, cmd.Env = dir, []string{"LC_ALL=C"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: account, Pdeathsig: shutdown}
		return cmd
	}
	if os.Geteuid() != 0 {
		return command, nil
	}
	account = &syscall.Credential{Uid: nobody, Gid: nobody}
	if err := errors.Join(os.Chown(dir, nobody, nobody), os.Chown(filepath.Join(dir, "password"), nobody, nobody)); err != nil {
		return nil, err
	}
	if err := command("postgres", "--version").Run(); !errors.Is(err, os.ErrPermission) {
		return command, err
	}
	// The programs are where nobody may not go, such as under /root.
	from, to := filepath.Dir(bin), filepath.Join(dir, "installation")
	bin = filepath.Join(to, "bin")
	return command, copyInstallation(from, to)
}

func copyInstallation(from, to string) error {
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	cp := exec.Command("cp", "--archive", "--parents", "--target-directory", to, "bin/initdb", "bin/postgres", "lib", "share")
	cp.Dir, cp.Stderr = from, os.Stderr
	if err := cp.Run(); err != nil {
		return err
	}
	return errors.Join(relocate(filepath.Join(to, "bin", "initdb"), from, to), relocate(filepath.Join(to, "bin", "postgres"), from, to))
}

// relocate changes the paths inside a program. conda writes them there as it installs, with room
// to spare. Other builds have no room, and find their files by relative paths.
func relocate(program, from, to string) error {
	code, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	for _, padded := range regexp.MustCompile(regexp.QuoteMeta(from)+`[^\x00]*\x00+`).FindAll(code, -1) {
		if moved := bytes.ReplaceAll(bytes.TrimRight(padded, "\x00"), []byte(from), []byte(to)); len(moved) < len(padded) {
			clear(padded[copy(padded, moved):])
		}
	}
	return os.WriteFile(program, code, 0o755)
}
