package pg

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/xdg-go/scram"
)

// SetPassword sets a role's password, or removes it if it is empty. It sends the verifier that the
// server would compute, which keeps the password itself out of the server's log.
func SetPassword[T ~string](ctx context.Context, tx pgx.Tx, role T, password string) error {
	alter := "ALTER ROLE " + Identifier(role) + " PASSWORD "
	if password == "" {
		return Run(ctx, tx, alter+"NULL")
	}
	factors := scram.KeyFactors{Salt: rand.Text()}
	// Before PostgreSQL 16 the count is fixed.
	err := tx.QueryRow(ctx, `SELECT coalesce(current_setting('scram_iterations', true)::int, 4096)`).Scan(&factors.Iters)
	if err != nil {
		return err
	}
	stored, err := verifier(password, factors)
	if err != nil {
		return err
	}
	return Run(ctx, tx, alter+Literal(stored))
}

func verifier(password string, factors scram.KeyFactors) (string, error) {
	client, err := scram.SHA256.NewClientUnprepped("", prepare(password), "")
	if err != nil {
		return "", err
	}
	stored, err := client.GetStoredCredentialsWithError(factors)
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", stored.Iters, encode([]byte(stored.Salt)), encode(stored.StoredKey), encode(stored.ServerKey)), err
}
