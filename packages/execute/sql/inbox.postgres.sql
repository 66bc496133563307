-- The inbox of an owner on PostgreSQL: a row for each task whose outcome is booked. Rows stay.
--
-- In the handler's own transaction, before anything else:
--   insert into nl_task_inbox (task_id, event_id) values (?, ?) on conflict (task_id) do nothing
-- If that inserted a row, book the change. If not, read the row's event_id: the same event is booked already,
-- so answer success; the opposite one must be refused.
create table if not exists nl_task_inbox (
  task_id bigint not null primary key,
  event_id varchar(40) not null,
  handled_at timestamptz not null default current_timestamp
);
