//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	testflag "flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plumb-tf/plumb/internal/engine/state"
	"github.com/plumb-tf/plumb/internal/interrupt"
	"github.com/plumb-tf/plumb/internal/testsupport/testenv"
)

var (
	killSeed   = testflag.Uint64("kill.seed", 1, "chooses where applies are killed")
	killRounds = testflag.Int("kill.rounds", 6, "how many applies are killed for each size of state")
)

// Each round updates, replaces in both orders, creates and deletes.
const rounds = worldHeader + `
variable "round" { type = number }
variable "ballast" { type = number }
resource "terraform_data" "ballast" { triggers_replace = format("%${var.ballast}s", "x") }
resource "world_thing" "updated" {
  count = 5
  text  = "round ${var.round}"
}
resource "world_thing" "replaced" {
  count   = 5
  version = var.round
}
resource "world_thing" "deposed" {
  count   = 5
  version = var.round
  text    = world_thing.updated[count.index].text
  lifecycle { create_before_destroy = true }
}
resource "world_thing" "renamed" {
  for_each = toset([for i in range(5) : "${var.round}-${i}"])
}
resource "world_thing" "slow" {
  version = var.round
  script  = "while [ -e hold ]; do sleep 0.02; done"
}`

const (
	roundObjects    = 21
	roundOperations = 37 // from the second round on
	parallelism     = 4
)

var (
	updated    = regexp.MustCompile(`(?m)^\S+: Modifications complete .*\[id=(.+)\]$`)
	destroying = regexp.MustCompile(`(?m)^(.+): Destroying\.\.\. \[id=(.+)\]$`)
)

func TestCLIKilledAtRandom(t *testing.T) {
	successors := []string{testenv.Program(t, "terraform"), testenv.Program(t, "tofu"), "plumb"}
	for _, ballast := range []int{1, 600_000} {
		t.Run(fmt.Sprint(ballast, " bytes"), func(t *testing.T) {
			random := rand.New(rand.NewPCG(*killSeed, uint64(ballast)))
			dir := newWorld(t, rounds)
			path := filepath.Join(dir, "terraform.tfstate")
			t.Setenv("TF_VAR_ballast", fmt.Sprint(ballast))
			for round := range *killRounds {
				t.Setenv("TF_VAR_round", fmt.Sprint(round))
				operations := roundOperations
				if round == 0 {
					operations = roundObjects
				}
				output := killApply(t, dir, random.IntN(operations-2), time.Duration(random.IntN(20000))*time.Microsecond, random.IntN(3) == 0)
				expectFinishedOperations(t, dir, output, round)

				successor := successors[round%len(successors)]
				left, err := os.ReadFile(path)
				check(t, err)
				file, refused := state.Decode(left)
				if read, _ := state.Read(path); refused == nil && !state.Equal(file, read) {
					t.Fatalf("round %d: the state file is readable and stale", round)
				}
				t.Logf("round %d: readable is %v, and %s goes on", round, refused == nil, filepath.Base(successor))
				if refused != nil && successor != "plumb" {
					output, code := start(t, dir, successor, "apply", "-auto-approve").finish()
					if after, _ := os.ReadFile(path); code == 0 || !bytes.Equal(after, left) {
						t.Fatalf("round %d: the state was not refused:\n%s", round, output)
					}
					complete(t, dir, "plumb", "plan")
				}
				complete(t, dir, successor, "apply", "-auto-approve")
				expectStateIsWorld(t, dir, roundObjects)
			}
			complete(t, dir, "plumb", "plan", "-detailed-exitcode")
		})
	}
}

func complete(t *testing.T, dir string, command ...string) {
	t.Helper()
	if output, code := start(t, dir, command...).finish(); code != 0 {
		t.Fatalf("%v exited with %d:\n%s", command, code, output[max(0, len(output)-3000):])
	}
}

// killApply ends an apply a little after some of its operations, with SIGKILL or by two interrupts.
func killApply(t *testing.T, dir string, operations int, delay time.Duration, interrupts bool) string {
	hold := filepath.Join(dir, "hold")
	check(t, os.WriteFile(hold, nil, 0o600))
	defer os.Remove(hold)
	p := start(t, dir, "plumb", "apply", "-auto-approve", fmt.Sprint("-parallelism=", parallelism))
	for range 1 + operations {
		p.await(" complete after ")
	}
	time.Sleep(delay)
	if interrupts {
		check(t, p.Process.Signal(syscall.SIGINT))
		p.await("Interrupt received")
		time.Sleep(interrupt.Together)
		_ = p.Process.Signal(syscall.SIGINT) // it may have ended
	} else {
		check(t, p.Process.Kill())
	}
	output, _ := p.finish()
	time.Sleep(100 * time.Millisecond) // a provider that outlives it finishes its writes
	return output
}

// expectFinishedOperations holds the state to what the apply reported. It clears the world of objects
// that were still being created, which no program could know of.
func expectFinishedOperations(t *testing.T, dir, output string, round int) {
	t.Helper()
	stored, world := storedThings(t, dir), worldIDs(t, dir)
	for _, match := range created.FindAllStringSubmatch(output, -1) {
		if stored[match[1]] == nil && strings.HasPrefix(match[0], "world_") {
			t.Fatalf("round %d: the state lacks %s", round, match[0])
		}
	}
	for _, match := range updated.FindAllStringSubmatch(output, -1) {
		var got thing
		check(t, json.Unmarshal(cmp.Or(stored[match[1]], &state.Object{}).Attributes, &got))
		if got.Text != fmt.Sprint("round ", round) {
			t.Fatalf("round %d: the state has %q after %s", round, got.Text, match[0])
		}
	}
	for _, match := range destroying.FindAllStringSubmatch(output, -1) {
		if stored[match[2]] != nil && strings.Contains(output, "\n"+match[1]+": Destruction complete") {
			t.Fatalf("round %d: the state still has %s", round, match[0])
		}
	}
	unknown := slices.DeleteFunc(world, func(id string) bool { return stored[id] != nil })
	if len(unknown) > parallelism {
		t.Fatalf("round %d: the state lacks %v", round, unknown)
	}
	for _, id := range unknown {
		check(t, os.Remove(filepath.Join(dir, "world", id)))
	}
}
