package main

import (
	"context"

	taskv1 "example.com/lms/gen/nl/task/v1"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// DoHandlePicked is left unimplemented, which tells nl-task that there is nothing to do.
type owner struct {
	taskv1.UnimplementedTaskCommonServiceServer
	db *pgxpool.Pool
}

func (o *owner) DoHandleFinished(ctx context.Context, callback *taskv1.TaskCallback) (*taskv1.DoHandleFinishedResponse, error) {
	return &taskv1.DoHandleFinishedResponse{}, o.once(ctx, callback, func(tx pgx.Tx) error {
		locked, err := isLocked(ctx, tx, callback.ActualPointCode)
		if err != nil {
			return err
		}
		if locked {
			return status.Errorf(codes.Aborted, "库位 %s 已锁定", callback.ActualPointCode)
		}
		return book(ctx, tx, callback)
	})
}

func (o *owner) DoHandleCancelled(ctx context.Context, callback *taskv1.TaskCallback) (*taskv1.DoHandleCancelledResponse, error) {
	return &taskv1.DoHandleCancelledResponse{}, o.once(ctx, callback, func(tx pgx.Tx) error {
		return book(ctx, tx, callback)
	})
}

func (o *owner) DoApplyEnter(ctx context.Context, callback *taskv1.TaskCallback) (*taskv1.DoApplyEnterResponse, error) {
	locked, err := isLocked(ctx, o.db, callback.PointCode)
	if err != nil || locked {
		return &taskv1.DoApplyEnterResponse{Decision: taskv1.ActionDecision_ACTION_DECISION_WAIT}, err
	}
	return &taskv1.DoApplyEnterResponse{Decision: taskv1.ActionDecision_ACTION_DECISION_ALLOW}, nil
}

func (o *owner) DoApplyLeave(context.Context, *taskv1.TaskCallback) (*taskv1.DoApplyLeaveResponse, error) {
	return &taskv1.DoApplyLeaveResponse{Decision: taskv1.ActionDecision_ACTION_DECISION_ALLOW}, nil
}

// once runs the booking in a transaction, unless one has committed for this event. It refuses the task's other event.
func (o *owner) once(ctx context.Context, callback *taskv1.TaskCallback, booking func(pgx.Tx) error) error {
	if callback.HandlerCode != "LMS_TWO_IN_TASK" {
		return status.Errorf(codes.InvalidArgument, "This owner has no handler %s", callback.HandlerCode)
	}
	return pgx.BeginFunc(ctx, o.db, func(tx pgx.Tx) error {
		// Waits while another transaction holds the task's key.
		const claim = "insert into nl_task_inbox (task_id, event_id) values ($1, $2) on conflict (task_id) do nothing"
		claimed, err := tx.Exec(ctx, claim, callback.TaskId, callback.EventId)
		if err != nil {
			return err
		}
		if claimed.RowsAffected() == 1 {
			return booking(tx)
		}
		var booked string
		err = tx.QueryRow(ctx, "select event_id from nl_task_inbox where task_id = $1", callback.TaskId).Scan(&booked)
		if err == nil && booked != callback.EventId {
			return status.Errorf(codes.FailedPrecondition, "%s is booked, so %s cannot be", booked, callback.EventId)
		}
		return err
	})
}

type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

func isLocked(ctx context.Context, db querier, pointCode string) (locked bool, err error) {
	err = db.QueryRow(ctx, "select exists (select from locked_points where point_code = $1)", pointCode).Scan(&locked)
	return locked, err
}

func book(ctx context.Context, tx pgx.Tx, callback *taskv1.TaskCallback) error {
	note := callback.RequestPayload.GetFields()["note"].GetStringValue()
	_, err := tx.Exec(ctx, "insert into bookings (event_id, carrier, point_code, note) values ($1, $2, $3, $4)",
		callback.EventId, callback.VehicleCode, callback.ActualPointCode, note)
	return err
}
