-- The inbox of an owner on MySQL: a row for each task whose outcome is booked. Rows stay.
--
-- In the handler's own transaction, before anything else:
--   insert ignore into nl_task_inbox (task_id, event_id) values (?, ?)
-- If that inserted a row, book the change. If not, read the row's event_id: the same event is booked already,
-- so answer success; the opposite one must be refused.
create table if not exists nl_task_inbox (
  task_id bigint not null primary key,
  event_id varchar(40) not null,
  handled_at datetime not null default current_timestamp
) engine = InnoDB;
