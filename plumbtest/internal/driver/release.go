package driver

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/go-version"
)

// The first releases that have something. The numbers are the same for Terraform and OpenTofu.
var (
	withTerraformData = version.Must(version.NewVersion("1.4")) // which every test may use
	withIdentities    = version.Must(version.NewVersion("1.12"))
)

var releaseLine = regexp.MustCompile(`(?m)^(?:Terraform|OpenTofu) v(\d+\.\d+\.\d+)`)

// NewCLI returns the driver for a program, given by its name or its path.
func NewCLI(program string, engine Engine) (c CLI, err error) {
	program, err = exec.LookPath(program)
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return c, err
	}
	cmd := exec.Command(program, "version")
	cmd.Env = environment(cmd)
	printed, _ := cmd.Output() // a program that fails names no release
	found := releaseLine.FindStringSubmatch(string(printed))
	if found == nil {
		return c, fmt.Errorf("%s version names no release of Terraform or OpenTofu", program)
	}
	c = CLI{Engine: engine, Program: program, release: found[0]}
	c.version, err = version.NewVersion(found[1])
	if err == nil && c.version.LessThan(withTerraformData) {
		err = fmt.Errorf("%s is %s, and plumbtest needs %s or later", program, c.release, withTerraformData.Original())
	}
	return c, err
}

// Identities implements [Driver].
func (c CLI) Identities() error {
	if c.version.LessThan(withIdentities) {
		return Unsupported(c.release + " has no resource identities, which came with " + withIdentities.Original())
	}
	return nil
}
