package command

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/engine/addr"
)

var (
	bareKey   = regexp.MustCompile(`\[[^"0-9]`)
	plainWord = regexp.MustCompile(`^[\w./:=+@-]+$`)
)

// quotingHint names the usual cause of a bad address: a shell has eaten the quotes of its key.
func quotingHint(text string, err error) error {
	if err != nil && bareKey.MatchString(text) {
		return fmt.Errorf(`%w A string key needs its quotes, so keep them from the shell: 'TYPE.NAME["key"]'`, err)
	}
	return err
}

func managedInstance(text string) (addr.Instance, error) {
	instance, err := addr.ParseInstance(text)
	if err == nil && instance.Mode != addr.Managed {
		err = fmt.Errorf("%s is a data source; name a managed resource", text)
	}
	return instance, quotingHint(text, err)
}

func parseTargets(texts []string) (targets []addr.Target, errs hcl.Diagnostics) {
	for _, text := range texts {
		target, err := addr.ParseTargetText(text)
		targets, errs = append(targets, target), append(errs, failed("Invalid address", quotingHint(text, err))...)
	}
	return targets, errs
}

// shellWord spells text so that a command which the user copies takes it as one word.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
