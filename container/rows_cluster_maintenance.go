package container

import (
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"
)

func maintenancePolicy() Field {
	return Field{
		Name: "maintenance_policy", API: "maintenancePolicy", Type: Block, Mode: Resettable,
		Update: "maintenancePolicy", Request: Request{Call: "clusters.setMaintenancePolicy"},
		Description: "When GKE may upgrade the cluster.",
		Docs:        Docs{Absent: "at any time", Excused: map[string]string{"resourceVersion": "Updates send it, so that GKE refuses one that is based on an old read."}},
		Fields: []Field{
			{
				Name: "daily_maintenance_window", API: "window.dailyMaintenanceWindow", Type: Block, OneOf: "window",
				Description: "The same hours every day.",
				Fields: []Field{
					{
						Name: "start_time", API: "startTime", Type: String, Mode: Required, Description: "When they start, in UTC.",
						Check: Satisfying(`a time of day such as "03:00"`, parses("15:04")), Spelling: Spelling{Canonical: inUTC("15:04")},
					},
					{Name: "duration", API: "duration", Type: String, Mode: Output, Description: "How long they last."},
				},
			},
			{
				Name: "recurring_window", API: "window.recurringWindow", Type: Block, OneOf: "window",
				Description: "A window that repeats by a rule.",
				Rules:       []Rule{endsAfterStart()},
				Fields: []Field{
					timestamp("start_time", "window.startTime", Required, "When the first one starts."),
					timestamp("end_time", "window.endTime", Required, "When the first one ends."),
					recurrence(),
				},
			},
			recurringMaintenanceWindow(),
			maintenanceExclusion(),
			disruptionBudget(),
		},
	}
}

func recurrence() Field {
	return Field{
		Name: "recurrence", API: "recurrence", Type: String, Mode: Required, Spelling: Spelling{Same: sameRecurrence},
		Description: `An RRULE of RFC 5545, such as "FREQ=WEEKLY;BYDAY=SA,SU".`,
	}
}

func recurringMaintenanceWindow() Field {
	part := func(name string, most int64) Field {
		return Field{Name: name, API: name, Type: Int, Mode: Required, Check: Between(0, most), Description: "The " + name + "."}
	}
	return Field{
		Name: "recurring_maintenance_window", API: "window.recurringMaintenanceWindow", Type: Block, OneOf: "window",
		Description: "A window that repeats by a rule, given by its start and its length.",
		Fields: []Field{
			{
				// Midnight is an empty message.
				Name: "window_start_time", API: "windowStartTime", Type: Block, Mode: Required, Send: SendZero,
				Description: "When each one starts, in UTC.",
				Fields:      []Field{part("hours", 24), part("minutes", 59), part("seconds", 60)},
			},
			{Name: "window_duration", API: "windowDuration", Type: ProtoDuration, Mode: Required, Check: anyDuration(), Description: "How long it lasts."},
			recurrence(),
			{
				Name: "delay_until", API: "delayUntil", Type: Block,
				Description: "The day before which there is none, in UTC.",
				Fields:      []Field{part("year", 9999), part("month", 12), part("day", 31)},
			},
		},
	}
}

func disruptionBudget() Field {
	interval := func(kind string) Field {
		return Field{
			Name: kind + "_version_disruption_interval", API: kind + "VersionDisruptionInterval", Type: ProtoDuration, Check: anyDuration(),
			Description: "The least time between two " + kind + " upgrades.",
		}
	}
	follows := []string{"min_master_version"}
	return Field{
		Name: "disruption_budget", API: "disruptionBudget", Type: Block,
		Description: "How often GKE may upgrade the control plane.",
		Fields: []Field{
			interval("minor"), interval("patch"),
			{Name: "last_disruption_time", API: "lastDisruptionTime", Type: String, Mode: Output, Follows: follows, Description: "When it last did."},
			{
				Name: "last_minor_version_disruption_time", API: "lastMinorVersionDisruptionTime", Type: String, Mode: Output, Follows: follows,
				Description: "When it last brought a minor version.",
			},
		},
	}
}

func maintenanceExclusion() Field {
	end := timestamp("end_time", "endTime", Optional, "When it ends.")
	end.Quirks = []Quirk{OnRead(func(exclusion Message) (string, bool) {
		return exclusion.Text("endTime"), exclusion.Has("endTime") && !exclusion.Has("maintenanceExclusionOptions.endTimeBehavior")
	}).Noted("Beside `end_time_behavior`, GKE works out the end, which is then neither in the state nor sent back.")}
	return Field{
		Name: "maintenance_exclusion", API: "window.maintenanceExclusions", Type: Blocks, Key: []string{"exclusion_name"},
		Entries: Entries{Order: AsSet}, Check: Between(0, 20),
		Description: "A time in which upgrades wait.",
		Rules:       []Rule{endsAfterStart()},
		Fields: []Field{
			{Name: "exclusion_name", API: ".", Type: String, Mode: Required, Description: "What it is called."},
			timestamp("start_time", "startTime", Required, "When it starts."),
			end,
			{
				Name: "exclusion_options", API: "maintenanceExclusionOptions", Type: Block,
				Description: "What it holds back.",
				Fields: []Field{
					{
						Name: "scope", API: "scope", Type: String, Mode: Required, Default: cty.StringVal("NO_UPGRADES"),
						Check:       Enum("NO_UPGRADES", "NO_MINOR_UPGRADES", "NO_MINOR_OR_NODE_UPGRADES"),
						Description: "Which upgrades wait.",
					},
					{
						Name: "end_time_behavior", API: "endTimeBehavior", Type: String,
						Check: Enum("UNTIL_END_OF_SUPPORT"), Spelling: Spelling{Unset: "END_TIME_BEHAVIOR_UNSPECIFIED"},
						Description: "Set to have GKE end it when the version's support ends.",
					},
				},
			},
		},
	}
}

// timestamp is a row that GKE returns in UTC, however it was written.
func timestamp(name, api string, mode Mode, description string) Field {
	return Field{
		Name: name, API: api, Type: String, Mode: mode, Description: description,
		Check: Satisfying(`a time such as "2030-01-05T02:00:00Z"`, parses(time.RFC3339)), Spelling: Spelling{Canonical: inUTC(time.RFC3339Nano)},
	}
}

func endsAfterStart() Rule {
	return Rule{
		Description: "`end_time` must be after `start_time`.",
		Reads:       []string{"end_time", "start_time"},
		Check: func(v Values) error {
			start, startErr := time.Parse(time.RFC3339, v.Text("start_time"))
			if end, err := time.Parse(time.RFC3339, v.Text("end_time")); err == nil && startErr == nil && !end.After(start) {
				return fmt.Errorf("end_time (%q) must be after start_time (%q)", v.Text("end_time"), v.Text("start_time"))
			}
			return nil
		},
	}
}

func parses(layout string) func(string) bool {
	return func(text string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	}
}

func inUTC(layout string) func(string) string {
	return func(text string) string {
		if t, err := time.Parse(layout, text); err == nil {
			return t.UTC().Format(layout)
		}
		return text
	}
}

// sameRecurrence allows for the console, which rewrites a daily rule as a weekly one.
func sameRecurrence(held, written string) bool {
	return held == "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU" && written == "FREQ=DAILY"
}
