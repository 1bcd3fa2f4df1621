package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// membership is one grant of a group to a role. From PostgreSQL 16 on, a role can be in a group by a
// grant from each of several grantors, and each grant has its own options.
type membership struct {
	Group, Grantor      Name
	Admin, Inherit, Set bool
	Own                 bool // it has the grantor that the server records for the provider's GRANT
}

// memberships are the grants of groups to one role.
type memberships struct {
	role         Name
	grants       []membership
	createsRoles bool
	hasOptions   bool // the server is PostgreSQL 16 or later
}

// readMemberships leaves out the grants that give only ADMIN. A role gets one for each role that it
// creates, and could not manage that role without it.
//
// The server records a superuser's grant as the first superuser's. It records another role's as its own,
// or, if it has ADMIN only through a group, as that group's.
func readMemberships(ctx context.Context, tx pgx.Tx, role Name) (memberships, error) {
	got := memberships{role: role}
	err := tx.QueryRow(ctx, `
		SELECT r.rolcreaterole, current_setting('server_version_num')::int >= 160000, (
		  SELECT json_agg(json_build_object(
		    'Group', pg_get_userbyid(m.roleid), 'Grantor', g.rolname, 'Admin', m.admin_option,
		    'Inherit', coalesce((to_json(m)->>'inherit_option')::bool, r.rolinherit),
		    'Set', coalesce((to_json(m)->>'set_option')::bool, true),
		    'Own', CASE WHEN me.rolsuper THEN g.rolsuper
		                ELSE g.oid = me.oid OR pg_has_role(g.oid, 'USAGE') AND NOT EXISTS (
		                  SELECT FROM pg_auth_members WHERE roleid = m.roleid AND member = me.oid AND admin_option) END
		  ) ORDER BY m.roleid, m.grantor)
		  FROM pg_auth_members m LEFT JOIN pg_roles g ON g.oid = m.grantor WHERE m.member = r.oid)
		FROM pg_roles r, pg_roles me WHERE r.rolname = $1::text AND me.rolname = current_user`, role).
		Scan(&got.createsRoles, &got.hasOptions, &got.grants)
	got.grants = slices.DeleteFunc(got.grants, func(m membership) bool { return m.Admin && !m.Inherit && !m.Set })
	return got, err
}

// manages reports whether the provider may revoke a grant, given the groups that member_of lists. A role's
// grant to itself comes from createrole_self_grant, unless it is listed.
func (ms memberships) manages(m membership, listed []Name) bool {
	return m.Own && (m.Grantor != ms.role || slices.Contains(listed, m.Group))
}

// groups returns the group of each grant that counts, once.
func (ms memberships) groups(counts func(membership) bool) (groups []Name) {
	for _, m := range ms.grants {
		if counts(m) {
			groups = append(groups, m.Group)
		}
	}
	return slices.Compact(groups)
}

// memberOf returns the listed groups that the role is in, and the others that the provider would revoke.
func (ms memberships) memberOf(listed []Name) []Name {
	return ms.groups(func(m membership) bool { return slices.Contains(listed, m.Group) || ms.manages(m, listed) })
}

func (ms memberships) inherits(group Name) bool {
	return slices.ContainsFunc(ms.grants, func(m membership) bool { return m.Group == group && m.Inherit })
}

// changeTo returns the statements that leave the role in the wanted groups. listed is what member_of had before.
func (ms memberships) changeTo(listed, wanted []Name, inherit bool) (statements []string) {
	settled := map[Name]bool{}
	for _, m := range ms.grants {
		switch isWanted := slices.Contains(wanted, m.Group); {
		case isWanted && m.Inherit && !inherit && ms.hasOptions:
			statements = append(statements, ms.revoke("INHERIT OPTION FOR ", m))
			settled[m.Group] = settled[m.Group] || m.Set || !m.Admin
		case isWanted:
			settled[m.Group] = settled[m.Group] || m.Inherit == inherit || !ms.hasOptions
		case !ms.manages(m, listed):
		case m.Admin && ms.createsRoles && ms.hasOptions:
			// A superuser's grant shares its row with the ADMIN that the role got by creating the group.
			statements = append(statements, ms.revoke("INHERIT OPTION FOR ", m), ms.revoke("SET OPTION FOR ", m))
		default:
			statements = append(statements, ms.revoke("", m))
		}
	}
	for _, group := range wanted {
		grant := "GRANT " + group.Quoted() + " TO " + ms.role.Quoted()
		switch _, isMember := settled[group]; {
		case settled[group]:
		case !ms.hasOptions:
			statements = append(statements, grant)
		case isMember && inherit:
			statements = append(statements, grant+" WITH INHERIT TRUE")
		default:
			// Without the options, a grant of ADMIN alone would stay as it is.
			statements = append(statements, fmt.Sprintf("%s WITH INHERIT %t, SET TRUE", grant, inherit))
		}
	}
	return statements
}

// revoke does not cascade, so it fails rather than end the memberships that the role has given to others.
func (ms memberships) revoke(option string, m membership) string {
	return "REVOKE " + option + m.Group.Quoted() + " FROM " + ms.role.Quoted() + " GRANTED BY " + m.Grantor.Quoted()
}

// othersGrants names the grants by which the role is still in a group that it has left, or, if it
// has stopped inheriting, still has a group's privileges.
func (ms memberships) othersGrants(left []Name, stoppedInheriting bool) string {
	var lines []string
	for _, m := range ms.grants {
		if slices.Contains(left, m.Group) || stoppedInheriting && m.Inherit {
			lines = append(lines, fmt.Sprintf("  %s, granted by %s", m.Group.Quoted(), m.Grantor.Quoted()))
		}
	}
	return strings.Join(lines, "\n")
}
