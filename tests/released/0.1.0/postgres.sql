--
-- PostgreSQL database dump
--

\restrict gtyypkRbi4YdvF9MjWvUKJchuqtMoEWbbrvWiWstQ9pFKszADg60KRZyw5sk05L

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: notice; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notice (
    id bigint NOT NULL,
    at bigint NOT NULL,
    external_system text NOT NULL,
    message text NOT NULL,
    raw text NOT NULL
);


--
-- Name: site; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.site (
    id bigint NOT NULL,
    schema_version bigint NOT NULL,
    state text NOT NULL
);


--
-- Name: task; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task (
    id bigint NOT NULL,
    task_no text NOT NULL COLLATE pg_catalog."C",
    request_key text COLLATE pg_catalog."C",
    content_key text NOT NULL COLLATE pg_catalog."C",
    biz_type text NOT NULL COLLATE pg_catalog."C",
    biz_id text NOT NULL COLLATE pg_catalog."C",
    vehicle_code text NOT NULL COLLATE pg_catalog."C",
    start_point text NOT NULL COLLATE pg_catalog."C",
    end_point text NOT NULL COLLATE pg_catalog."C",
    spec text NOT NULL,
    request_payload text NOT NULL,
    dispatch_payload text NOT NULL
);


--
-- Name: task_event; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_event (
    sequence bigint NOT NULL,
    task_id bigint NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);


--
-- Name: task_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_migration (
    name character varying(255) NOT NULL,
    "timestamp" character varying(255) NOT NULL
);


--
-- Name: task_migration_lock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_migration_lock (
    id character varying(255) NOT NULL,
    is_locked integer DEFAULT 0 NOT NULL
);


--
-- Name: task_state; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_state (
    id bigint NOT NULL,
    bucket text NOT NULL COLLATE pg_catalog."C",
    attention bigint,
    wake_at bigint,
    system_queue text COLLATE pg_catalog."C",
    wait_queue text COLLATE pg_catalog."C",
    system_rank bigint,
    owner_queue text COLLATE pg_catalog."C",
    owner_rank bigint,
    claim_carrier text COLLATE pg_catalog."C",
    claim_start text COLLATE pg_catalog."C",
    claim_end text COLLATE pg_catalog."C",
    claim_redirect text COLLATE pg_catalog."C",
    state text NOT NULL,
    result_payload text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='20000', vacuum_index_cleanup='on');


--
-- Name: throughput; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.throughput (
    minute bigint NOT NULL,
    finished bigint NOT NULL,
    cancelled bigint NOT NULL,
    cycle_ms bigint NOT NULL
);


--
-- Data for Name: notice; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notice (id, at, external_system, message, raw) FROM stdin;
1798914016676000	1798914016676	AGV	The body is not JSON	不是 JSON
\.


--
-- Data for Name: site; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site (id, schema_version, state) FROM stdin;
1	1	{"revision":54,"lastId":1798914016676000,"idLeadMs":0,"lastSequence":77,"day":"20270103","dayCount":21,"tally":{"FINISHED/LMS/ACS":1,"CANCELLED/LMS/ACS":2,"CREATED/LMS/ACS":4,"FAILED/LMS/ACS":1,"ISSUED/LMS/ACS":1,"READY/LMS/ACS":6,"EXECUTING/LMS/ACS":2,"CANCEL_PENDING_EXTERNAL/LMS/ACS":1,"FINISHED_CALLBACK_PENDING/LMS/ACS":1,"CANCEL_CALLBACK_PENDING/LMS/ACS":1,"ISSUING/LMS/ACS":1},"moves":{"system:ACS":6},"attention":1,"pauses":[{"externalSystem":"","pointPrefix":"冷库","actor":"夜班","reason":"现场已核对","since":1798914016445}],"minute":{"minute":1798914000000,"finished":1,"cancelled":2,"cycle_ms":62},"channels":{"LMS":"grpc"},"rules":"fOmL-eEvgJvBAk1C"}
\.


--
-- Data for Name: task; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task (id, task_no, request_key, content_key, biz_type, biz_id, vehicle_code, start_point, end_point, spec, request_payload, dispatch_payload) FROM stdin;
1798914016277000	T202701030001	LMS/request-finished	finished/FKqzN72k1B9B4PaZ1RGBkB	TWO_IN	finished	托盘-001	入库口一	货架甲-01	{"requestId":"request-finished","fingerprint":"FKqzN72k1B9B4PaZ1RGBkB","ownerService":"LMS","bizType":"TWO_IN","bizId":"finished","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"入库口一","endPointCode":"货架甲-01","vehicleCode":"托盘-001","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016277000,"taskNo":"T202701030001","createdAt":1798914016277}	{"物料":"螺栓 M8 🔩","数量":40,"批次":["甲",null,1.5]}	{"备注":"轻放 \\"易碎\\" \\\\ 'x'\\n第二行"}
1798914016344000	T202701030002	LMS/request-cancelled	cancelled/2AmMkO2XoOognbCjwH4lro	TWO_IN	cancelled	P-cancelled	from-cancelled	to-cancelled	{"requestId":"request-cancelled","fingerprint":"2AmMkO2XoOognbCjwH4lro","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancelled","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancelled","endPointCode":"to-cancelled","vehicleCode":"P-cancelled","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016344000,"taskNo":"T202701030002","createdAt":1798914016344}	{}	
1798914016356000	T202701030003	LMS/request-held	held/_DLR35rOBHY_JkjnMsaLV-	TWO_IN	held	P-held	from-held	to-held	{"requestId":"request-held","fingerprint":"_DLR35rOBHY_JkjnMsaLV-","ownerService":"LMS","bizType":"TWO_IN","bizId":"held","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-held","endPointCode":"to-held","vehicleCode":"P-held","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016356000,"taskNo":"T202701030003","createdAt":1798914016356}	{}	
1798914016359000	T202701030004	LMS/request-timed	timed/dHeEtf-QgnYXlUpBcTa_E_	TWO_IN	timed	P-timed	from-timed	to-timed	{"requestId":"request-timed","fingerprint":"dHeEtf-QgnYXlUpBcTa_E_","ownerService":"LMS","bizType":"TWO_IN","bizId":"timed","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-timed","endPointCode":"to-timed","vehicleCode":"P-timed","priority":1,"notBefore":7258118400000,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016359000,"taskNo":"T202701030004","createdAt":1798914016359}	{}	
1798914016361000	T202701030005	LMS/request-rejected	rejected/8hGiWp-q76M4-NGY5klsqf	TWO_IN	rejected	P-rejected	from-rejected	to-rejected	{"requestId":"request-rejected","fingerprint":"8hGiWp-q76M4-NGY5klsqf","ownerService":"LMS","bizType":"TWO_IN","bizId":"rejected","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-rejected","endPointCode":"to-rejected","vehicleCode":"P-rejected","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016361000,"taskNo":"T202701030005","createdAt":1798914016361}	{}	
1798914016390000	T202701030006	\N	issued/rIMB9Vwg2sFj0DI1MjToeu	TWO_IN	issued	P-issued	from-issued	to-issued	{"requestId":"","fingerprint":"rIMB9Vwg2sFj0DI1MjToeu","ownerService":"LMS","bizType":"TWO_IN","bizId":"issued","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-issued","endPointCode":"to-issued","vehicleCode":"P-issued","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016390000,"taskNo":"T202701030006","createdAt":1798914016390}	{}	
1798914016416000	T202701030007	LMS/request-second-in-line	second-in-line/a0rCFWQpdzG9MyG0hsixiJ	TWO_IN	second-in-line	P-issued	from-second-in-line	to-second-in-line	{"requestId":"request-second-in-line","fingerprint":"a0rCFWQpdzG9MyG0hsixiJ","ownerService":"LMS","bizType":"TWO_IN","bizId":"second-in-line","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-second-in-line","endPointCode":"to-second-in-line","vehicleCode":"P-issued","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016416000,"taskNo":"T202701030007","createdAt":1798914016416}	{}	
1798914016420000	T202701030008	LMS/request-third-in-line	third-in-line/6kmsGfvzPBuSh-Z8FgYryl	TWO_IN	third-in-line	P-issued	from-third-in-line	to-third-in-line	{"requestId":"request-third-in-line","fingerprint":"6kmsGfvzPBuSh-Z8FgYryl","ownerService":"LMS","bizType":"TWO_IN","bizId":"third-in-line","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-third-in-line","endPointCode":"to-third-in-line","vehicleCode":"P-issued","priority":9,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016420000,"taskNo":"T202701030008","createdAt":1798914016420}	{}	
1798914016423000	T202701030009	LMS/request-executing	executing/CrzD5TXs0rfo4IQtPXPF27	TWO_IN	executing	P-executing	from-executing	提升机	{"requestId":"request-executing","fingerprint":"CrzD5TXs0rfo4IQtPXPF27","ownerService":"LMS","bizType":"TWO_IN","bizId":"executing","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-executing","endPointCode":"提升机","vehicleCode":"P-executing","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016423000,"taskNo":"T202701030009","createdAt":1798914016423}	{}	
1798914016430000	T202701030010	LMS/request-successor	successor/38Ptd3wM-3VEqa-W-dGowF	TWO_IN	successor	P-successor	from-successor	to-successor	{"requestId":"request-successor","fingerprint":"38Ptd3wM-3VEqa-W-dGowF","ownerService":"LMS","bizType":"TWO_IN","bizId":"successor","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-successor","endPointCode":"to-successor","vehicleCode":"P-successor","priority":1,"notBefore":0,"predecessorId":1798914016423000,"startAfter":"FINISHED","traceparent":"","id":1798914016430000,"taskNo":"T202701030010","createdAt":1798914016430}	{}	
1798914016434000	T202701030011	LMS/request-next-leg	next-leg/cBUwxnfHrLR0Fk4dflhhiZ	TWO_IN	next-leg	P-next-leg	from-next-leg	to-next-leg	{"requestId":"request-next-leg","fingerprint":"cBUwxnfHrLR0Fk4dflhhiZ","ownerService":"LMS","bizType":"TWO_IN","bizId":"next-leg","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-next-leg","endPointCode":"to-next-leg","vehicleCode":"P-next-leg","priority":1,"notBefore":0,"predecessorId":1798914016430000,"startAfter":"PHYSICAL_FINISH","traceparent":"","id":1798914016434000,"taskNo":"T202701030011","createdAt":1798914016434}	{}	
1798914016437000	T202701030012	LMS/request-capped	capped/lqdmSTWhFOj30JmdJiJg8O	TWO_IN	capped	P-capped	from-capped	提升机	{"requestId":"request-capped","fingerprint":"lqdmSTWhFOj30JmdJiJg8O","ownerService":"LMS","bizType":"TWO_IN","bizId":"capped","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-capped","endPointCode":"提升机","vehicleCode":"P-capped","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016437000,"taskNo":"T202701030012","createdAt":1798914016437}	{}	
1798914016442000	T202701030013	LMS/request-capped-urgent	capped-urgent/E-jSZfeyN205rxcgKHoPVJ	TWO_IN	capped-urgent	P-capped-urgent	from-capped-urgent	提升机	{"requestId":"request-capped-urgent","fingerprint":"E-jSZfeyN205rxcgKHoPVJ","ownerService":"LMS","bizType":"TWO_IN","bizId":"capped-urgent","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-capped-urgent","endPointCode":"提升机","vehicleCode":"P-capped-urgent","priority":9,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016442000,"taskNo":"T202701030013","createdAt":1798914016442}	{}	
1798914016449000	T202701030014	LMS/request-paused	paused/bd3-Vg9LboueU0ZNu-HShU	TWO_IN	paused	P-paused	from-paused	冷库-01	{"requestId":"request-paused","fingerprint":"bd3-Vg9LboueU0ZNu-HShU","ownerService":"LMS","bizType":"TWO_IN","bizId":"paused","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-paused","endPointCode":"冷库-01","vehicleCode":"P-paused","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016449000,"taskNo":"T202701030014","createdAt":1798914016449}	{}	
1798914016452000	T202701030015	LMS/request-at-gate	at-gate/8PcBlTVbZdDzqHc7_5syHO	TWO_IN	at-gate	P-at-gate	from-at-gate	to-at-gate	{"requestId":"request-at-gate","fingerprint":"8PcBlTVbZdDzqHc7_5syHO","ownerService":"LMS","bizType":"TWO_IN","bizId":"at-gate","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-at-gate","endPointCode":"to-at-gate","vehicleCode":"P-at-gate","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016452000,"taskNo":"T202701030015","createdAt":1798914016452}	{}	
1798914016495000	T202701030016	LMS/request-cancelling	cancelling/3AajYuTs3ENT6Z_FH6hzQB	TWO_IN	cancelling	P-cancelling	from-cancelling	to-cancelling	{"requestId":"request-cancelling","fingerprint":"3AajYuTs3ENT6Z_FH6hzQB","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancelling","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancelling","endPointCode":"to-cancelling","vehicleCode":"P-cancelling","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016495000,"taskNo":"T202701030016","createdAt":1798914016495}	{}	
1798914016533000	T202701030017	LMS/request-forced	forced/iY80cXwFyRch0Y99SWdAyn	TWO_IN	forced	P-forced	from-forced	to-forced	{"requestId":"request-forced","fingerprint":"iY80cXwFyRch0Y99SWdAyn","ownerService":"LMS","bizType":"TWO_IN","bizId":"forced","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-forced","endPointCode":"to-forced","vehicleCode":"P-forced","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016533000,"taskNo":"T202701030017","createdAt":1798914016533}	{}	
1798914016614000	T202701030020	LMS/request-cancel-unbooked	cancel-unbooked/TkyTxemYy0gZJuEPrnb6J0	TWO_IN	cancel-unbooked	P-cancel-unbooked	from-cancel-unbooked	to-cancel-unbooked	{"requestId":"request-cancel-unbooked","fingerprint":"TkyTxemYy0gZJuEPrnb6J0","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancel-unbooked","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancel-unbooked","endPointCode":"to-cancel-unbooked","vehicleCode":"P-cancel-unbooked","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016614000,"taskNo":"T202701030020","createdAt":1798914016614}	{}	
1798914016571000	T202701030018	LMS/request-behind-forced	behind-forced/oLJTQlN4tm4EWXhAbC3v1U	TWO_IN	behind-forced	P-forced	from-behind-forced	to-behind-forced	{"requestId":"request-behind-forced","fingerprint":"oLJTQlN4tm4EWXhAbC3v1U","ownerService":"LMS","bizType":"TWO_IN","bizId":"behind-forced","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-behind-forced","endPointCode":"to-behind-forced","vehicleCode":"P-forced","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016571000,"taskNo":"T202701030018","createdAt":1798914016571}	{}	
1798914016574000	T202701030019	LMS/request-finish-unbooked	finish-unbooked/j9-yefrYz46XrlMRDwOGWd	TWO_IN	finish-unbooked	P-finish-unbooked	from-finish-unbooked	to-finish-unbooked	{"requestId":"request-finish-unbooked","fingerprint":"j9-yefrYz46XrlMRDwOGWd","ownerService":"LMS","bizType":"TWO_IN","bizId":"finish-unbooked","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-finish-unbooked","endPointCode":"to-finish-unbooked","vehicleCode":"P-finish-unbooked","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016574000,"taskNo":"T202701030019","createdAt":1798914016574}	{}	
1798914016650000	T202701030021	LMS/request-unanswered	unanswered/oY9vtPpXBWGqk51ItlzlUP	TWO_IN	unanswered	P-unanswered	from-unanswered	to-unanswered	{"requestId":"request-unanswered","fingerprint":"oY9vtPpXBWGqk51ItlzlUP","ownerService":"LMS","bizType":"TWO_IN","bizId":"unanswered","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-unanswered","endPointCode":"to-unanswered","vehicleCode":"P-unanswered","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798914016650000,"taskNo":"T202701030021","createdAt":1798914016650}	{}	
\.


--
-- Data for Name: task_event; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_event (sequence, task_id, at, events) FROM stdin;
3	1798914016277000	1798914016277	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
4	1798914016277000	1798914016290	[{"type":"ACCEPTED","status":"ISSUED"}]
5	1798914016277000	1798914016316	[{"type":"FEEDBACK","status":"FINISHED_CALLBACK_PENDING","message":"FINISHED","raw":"{\\"taskId\\":\\"1798914016277000\\",\\"externalEventId\\":\\"eMYEQYGKA_94\\",\\"type\\":\\"FEEDBACK_TYPE_FINISHED\\",\\"payload\\":{\\"车号\\":\\"叉车七\\"}}"}]
6	1798914016277000	1798914016339	[{"type":"CONFIRMED","status":"FINISHED"}]
7	1798914016344000	1798914016344	[{"type":"CREATED","status":"CREATED"}]
8	1798914016344000	1798914016348	[{"type":"CANCEL_REQUESTED","status":"CANCEL_CALLBACK_PENDING","actor":"夜班","message":"现场已核对"}]
9	1798914016344000	1798914016353	[{"type":"CONFIRMED","status":"CANCELLED"}]
10	1798914016356000	1798914016356	[{"type":"CREATED","status":"CREATED"}]
11	1798914016359000	1798914016359	[{"type":"CREATED","status":"CREATED"}]
14	1798914016361000	1798914016361	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
16	1798914016361000	1798914016366	[{"type":"DISPATCH_REJECTED","status":"FAILED","message":"HTTP 400 {}"},{"type":"ATTENTION","status":"FAILED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"}]
19	1798914016390000	1798914016390	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
20	1798914016390000	1798914016394	[{"type":"ACCEPTED","status":"ISSUED"}]
22	1798914016416000	1798914016416	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
24	1798914016420000	1798914016420	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
27	1798914016423000	1798914016423	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
28	1798914016423000	1798914016426	[{"type":"ACCEPTED","status":"ISSUED"}]
29	1798914016423000	1798914016428	[{"type":"FEEDBACK","status":"EXECUTING","message":"EXECUTING","raw":"{\\"taskId\\":\\"1798914016423000\\",\\"externalEventId\\":\\"eMYEQYGKA_127\\",\\"type\\":\\"FEEDBACK_TYPE_EXECUTING\\",\\"picked\\":true}"}]
30	1798914016430000	1798914016430	[{"type":"CREATED","status":"CREATED"}]
31	1798914016434000	1798914016434	[{"type":"CREATED","status":"CREATED"}]
33	1798914016437000	1798914016437	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
35	1798914016442000	1798914016442	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
36	0	1798914016445	[{"type":"PAUSED","status":"CREATED","message":"现场已核对 (pause:*/冷库*)","actor":"夜班"}]
38	1798914016449000	1798914016449	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
41	1798914016452000	1798914016452	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
42	1798914016452000	1798914016455	[{"type":"ACCEPTED","status":"ISSUED"}]
43	1798914016452000	1798914016483	[{"type":"FEEDBACK","status":"EXECUTING","message":"EXECUTING","raw":"{\\"taskId\\":\\"1798914016452000\\",\\"externalEventId\\":\\"eMYEQYGKA_152\\",\\"type\\":\\"FEEDBACK_TYPE_EXECUTING\\"}"}]
44	1798914016452000	1798914016487	[{"type":"ACTION","status":"EXECUTING","message":"APPLY_ENTER to-at-gate","raw":"{\\"taskId\\":\\"1798914016452000\\",\\"externalEventId\\":\\"门-1\\",\\"type\\":\\"ACTION_TYPE_APPLY_ENTER\\"}"}]
45	1798914016452000	1798914016492	[{"type":"ACTION_WAITING","status":"EXECUTING"}]
48	1798914016495000	1798914016495	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
49	1798914016495000	1798914016498	[{"type":"ACCEPTED","status":"ISSUED"}]
50	1798914016495000	1798914016523	[{"type":"CANCEL_REQUESTED","status":"CANCEL_PENDING_EXTERNAL","actor":"夜班","message":"现场已核对"}]
51	1798914016495000	1798914016527	[{"type":"CANCEL_ACCEPTED","status":"CANCEL_PENDING_EXTERNAL"}]
54	1798914016533000	1798914016533	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
55	1798914016533000	1798914016536	[{"type":"ACCEPTED","status":"ISSUED"}]
56	1798914016533000	1798914016561	[{"type":"FORCED_CANCEL","status":"CANCEL_CALLBACK_PENDING","actor":"夜班","message":"现场已核对 (from-forced)"}]
57	1798914016533000	1798914016566	[{"type":"CANCEL_ACCEPTED","status":"CANCEL_CALLBACK_PENDING"}]
58	1798914016533000	1798914016568	[{"type":"CONFIRMED","status":"CANCELLED"}]
60	1798914016571000	1798914016571	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
63	1798914016574000	1798914016574	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
64	1798914016574000	1798914016575	[{"type":"ACCEPTED","status":"ISSUED"}]
65	1798914016574000	1798914016600	[{"type":"FEEDBACK","status":"FINISHED_CALLBACK_PENDING","message":"FINISHED","raw":"{\\"taskId\\":\\"1798914016574000\\",\\"externalEventId\\":\\"eMYEQYGKA_169\\",\\"type\\":\\"FEEDBACK_TYPE_FINISHED\\"}"}]
66	1798914016574000	1798914016607	[{"type":"CALLBACK_FAILED","status":"FINISHED_CALLBACK_PENDING","message":"127.0.0.1:11105: INTERNAL: 账期已关闭"}]
69	1798914016614000	1798914016614	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
70	1798914016614000	1798914016617	[{"type":"ACCEPTED","status":"ISSUED"}]
71	1798914016614000	1798914016641	[{"type":"FEEDBACK","status":"CANCEL_CALLBACK_PENDING","message":"CANCELLED","raw":"{\\"taskId\\":\\"1798914016614000\\",\\"externalEventId\\":\\"eMYEQYGKA_174\\",\\"type\\":\\"FEEDBACK_TYPE_CANCELLED\\"}"}]
72	1798914016614000	1798914016645	[{"type":"CALLBACK_FAILED","status":"CANCEL_CALLBACK_PENDING","message":"127.0.0.1:11105: INTERNAL: 账期已关闭"}]
75	1798914016650000	1798914016650	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
76	1798914016650000	1798914016652	[{"type":"DISPATCH_UNANSWERED","status":"ISSUING","message":"HTTP 500 {}"}]
77	1798914016650000	1798914016654	[{"type":"ASK_FAILED","status":"ISSUING","message":"HTTP 500 {} (failure 2)"}]
\.


--
-- Data for Name: task_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_migration (name, "timestamp") FROM stdin;
0001-tasks	2027-01-02T18:20:16.214Z
\.


--
-- Data for Name: task_migration_lock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_migration_lock (id, is_locked) FROM stdin;
migration_lock	0
\.


--
-- Data for Name: task_state; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_state (id, bucket, attention, wake_at, system_queue, wait_queue, system_rank, owner_queue, owner_rank, claim_carrier, claim_start, claim_end, claim_redirect, state, result_payload) FROM stdin;
1798914016277000	FINISHED/LMS/ACS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{"status":"FINISHED","since":1798914016339,"updatedAt":1798914016339,"eventCount":6,"holdsCarrier":false,"sends":1,"ended":true,"progress":"ISSUED","seen":["FINISHED::eMYEQYGKA_94"],"picked":true,"actualPointCode":"货架甲-01","system":{"attempt":1},"owner":{"attempt":1}}	{"车号":"叉车七"}
1798914016344000	CANCELLED/LMS/ACS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{"status":"CANCELLED","since":1798914016353,"updatedAt":1798914016353,"eventCount":3,"held":true,"holdsCarrier":false,"actualPointCode":"from-cancelled","reason":"现场已核对","system":{},"owner":{"attempt":1}}	
1798914016356000	CREATED/LMS/ACS	\N	4952514016356	\N	\N	\N	\N	\N	P-held	\N	\N	\N	{"since":1798914016356,"updatedAt":1798914016356,"wakeAt":4952514016356,"eventCount":1,"held":true}	
1798914016359000	CREATED/LMS/ACS	\N	7258118400000	\N	\N	\N	\N	\N	P-timed	\N	\N	\N	{"since":1798914016359,"updatedAt":1798914016359,"wakeAt":7258118400000,"eventCount":1}	
1798914016361000	FAILED/LMS/ACS	1	\N	\N	\N	\N	\N	\N	P-rejected	\N	\N	\N	{"status":"FAILED","since":1798914016366,"updatedAt":1798914016366,"eventCount":5,"progress":"FAILED","failure":{"reason":"DISPATCH_REJECTED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"},"system":{"attempt":1,"dueAt":1798914016866},"lastError":"HTTP 400 {}","attention":{"reason":"DISPATCH_REJECTED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"}}	
1798914016390000	ISSUED/LMS/ACS	\N	\N	follow:ACS	\N	1798914016894	\N	\N	P-issued	from-issued	to-issued	\N	{"status":"ISSUED","since":1798914016394,"updatedAt":1798914016416,"eventCount":4,"behind":1798914016416000,"sends":1,"out":true,"progress":"ISSUED","system":{"attempt":1,"dueAt":1798914016894}}	
1798914016420000	READY/LMS/ACS	\N	4952514016420	\N	\N	\N	\N	\N	P-issued	\N	\N	\N	{"status":"READY","since":1798914016420,"updatedAt":1798914016420,"wakeAt":4952514016420,"eventCount":2,"ahead":1798914016416000}	
1798914016416000	READY/LMS/ACS	\N	4952514016416	\N	\N	\N	\N	\N	P-issued	\N	\N	\N	{"status":"READY","since":1798914016416,"updatedAt":1798914016420,"wakeAt":4952514016416,"eventCount":2,"ahead":1798914016390000,"behind":1798914016420000}	
1798914016423000	EXECUTING/LMS/ACS	\N	\N	follow:ACS	\N	1798914016928	\N	\N	P-executing	from-executing	提升机	\N	{"status":"EXECUTING","since":1798914016428,"updatedAt":1798914016430,"eventCount":5,"successors":[1798914016430000],"sends":1,"out":true,"progress":"EXECUTING","seen":["EXECUTING::eMYEQYGKA_127"],"picked":true,"system":{"attempt":1,"dueAt":1798914016928}}	
1798914016430000	CREATED/LMS/ACS	\N	4952514016430	\N	\N	\N	\N	\N	P-successor	\N	\N	\N	{"since":1798914016430,"updatedAt":1798914016434,"wakeAt":4952514016430,"eventCount":1,"predecessor":"open","successors":[1798914016434000]}	
1798914016434000	CREATED/LMS/ACS	\N	4952514016434	\N	\N	\N	\N	\N	P-next-leg	\N	\N	\N	{"since":1798914016434,"updatedAt":1798914016434,"wakeAt":4952514016434,"eventCount":1,"predecessor":"open"}	
1798914016437000	READY/LMS/ACS	\N	4952514016437	\N	["point:提升机"]	-2147483649	\N	\N	P-capped	\N	\N	\N	{"status":"READY","since":1798914016437,"updatedAt":1798914016437,"wakeAt":4952514016437,"eventCount":2,"blockedBy":["point:提升机"]}	
1798914016442000	READY/LMS/ACS	\N	4952514016442	\N	["point:提升机"]	-2147483657	\N	\N	P-capped-urgent	\N	\N	\N	{"status":"READY","since":1798914016442,"updatedAt":1798914016442,"wakeAt":4952514016442,"eventCount":2,"blockedBy":["point:提升机"]}	
1798914016449000	READY/LMS/ACS	\N	4952514016449	\N	["pause:*/冷库*"]	-2147483649	\N	\N	P-paused	\N	\N	\N	{"status":"READY","since":1798914016449,"updatedAt":1798914016449,"wakeAt":4952514016449,"eventCount":2,"blockedBy":["pause:*/冷库*"]}	
1798914016452000	EXECUTING/LMS/ACS	\N	\N	follow:ACS	\N	1798914016983	\N	\N	P-at-gate	from-at-gate	to-at-gate	\N	{"status":"EXECUTING","since":1798914016483,"updatedAt":1798914016492,"eventCount":7,"sends":1,"out":true,"progress":"EXECUTING","seen":["EXECUTING::eMYEQYGKA_152","APPLY_ENTER::门-1"],"requests":1,"gate":{"no":1,"type":"APPLY_ENTER","externalEventId":"门-1","pointCode":"to-at-gate","payload":"","since":1798914016487,"answer":{"decision":"WAIT"},"asking":false,"released":false},"system":{"attempt":1,"dueAt":1798914016983},"owner":{"attempt":1,"dueAt":1798914017492,"tries":1}}	
1798914016495000	CANCEL_PENDING_EXTERNAL/LMS/ACS	\N	\N	follow:ACS	\N	1798914017530	\N	\N	P-cancelling	from-cancelling	to-cancelling	\N	{"status":"CANCEL_PENDING_EXTERNAL","since":1798914016523,"updatedAt":1798914016530,"eventCount":6,"sends":1,"out":true,"progress":"ISSUED","requests":1,"cancel":{"no":1,"phase":"accepted","trouble":""},"reason":"现场已核对","system":{"attempt":3,"dueAt":1798914017530,"tries":1}}	
1798914016571000	READY/LMS/ACS	\N	4952514016571	\N	\N	\N	\N	\N	P-forced	\N	\N	\N	{"status":"READY","since":1798914016571,"updatedAt":1798914016571,"wakeAt":4952514016571,"eventCount":2,"ahead":1798914016533000}	
1798914016533000	CANCELLED/LMS/ACS	\N	\N	follow:ACS	\N	1798914017569	\N	\N	P-forced	from-forced	to-forced	\N	{"status":"CANCELLED","since":1798914016568,"updatedAt":1798914016571,"eventCount":7,"behind":1798914016571000,"sends":1,"out":true,"progress":"ISSUED","requests":1,"cancel":{"no":1,"phase":"accepted","trouble":""},"actualPointCode":"from-forced","forced":true,"reason":"现场已核对","system":{"attempt":3,"dueAt":1798914017569,"tries":1},"owner":{"attempt":1}}	
1798914016574000	FINISHED_CALLBACK_PENDING/LMS/ACS	\N	\N	\N	\N	\N	owner:LMS	1798914017607	P-finish-unbooked	\N	\N	\N	{"status":"FINISHED_CALLBACK_PENDING","since":1798914016600,"updatedAt":1798914016607,"eventCount":6,"sends":1,"ended":true,"progress":"ISSUED","seen":["FINISHED::eMYEQYGKA_169"],"picked":true,"actualPointCode":"to-finish-unbooked","callbackFailures":1,"system":{"attempt":1},"owner":{"attempt":1,"dueAt":1798914017607,"tries":1,"failures":1},"lastError":"127.0.0.1:11105: INTERNAL: 账期已关闭"}	
1798914016614000	CANCEL_CALLBACK_PENDING/LMS/ACS	\N	\N	\N	\N	\N	owner:LMS	1798914017645	P-cancel-unbooked	\N	\N	\N	{"status":"CANCEL_CALLBACK_PENDING","since":1798914016641,"updatedAt":1798914016645,"eventCount":6,"sends":1,"ended":true,"progress":"ISSUED","seen":["CANCELLED::eMYEQYGKA_174"],"actualPointCode":"from-cancel-unbooked","callbackFailures":1,"system":{"attempt":1},"owner":{"attempt":1,"dueAt":1798914017645,"tries":1,"failures":1},"lastError":"127.0.0.1:11105: INTERNAL: 账期已关闭"}	
1798914016650000	ISSUING/LMS/ACS	\N	\N	follow:ACS	\N	1798914017654	\N	\N	P-unanswered	from-unanswered	to-unanswered	\N	{"status":"ISSUING","since":1798914016650,"updatedAt":1798914016654,"eventCount":5,"sends":1,"out":true,"system":{"attempt":2,"dueAt":1798914017654,"tries":1,"failures":2},"lastError":"HTTP 500 {}"}	
\.


--
-- Data for Name: throughput; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.throughput (minute, finished, cancelled, cycle_ms) FROM stdin;
\.


--
-- Name: notice notice_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notice
    ADD CONSTRAINT notice_pkey PRIMARY KEY (id);


--
-- Name: site site_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (id);


--
-- Name: task_event task_event_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_event
    ADD CONSTRAINT task_event_pkey PRIMARY KEY (sequence);


--
-- Name: task_migration_lock task_migration_lock_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_migration_lock
    ADD CONSTRAINT task_migration_lock_pkey PRIMARY KEY (id);


--
-- Name: task_migration task_migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_migration
    ADD CONSTRAINT task_migration_pkey PRIMARY KEY (name);


--
-- Name: task task_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);


--
-- Name: task_state task_state_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_state
    ADD CONSTRAINT task_state_pkey PRIMARY KEY (id);


--
-- Name: task task_task_no_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_task_no_key UNIQUE (task_no);


--
-- Name: throughput throughput_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.throughput
    ADD CONSTRAINT throughput_pkey PRIMARY KEY (minute);


--
-- Name: task_by_biz_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_biz_id ON public.task USING btree (biz_id, id);


--
-- Name: task_by_biz_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_biz_type ON public.task USING btree (biz_type, id);


--
-- Name: task_by_content_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_content_key ON public.task USING btree (content_key, id);


--
-- Name: task_by_end_point; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_end_point ON public.task USING btree (end_point, id);


--
-- Name: task_by_request_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX task_by_request_key ON public.task USING btree (request_key) WHERE (request_key IS NOT NULL);


--
-- Name: task_by_start_point; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_start_point ON public.task USING btree (start_point, id);


--
-- Name: task_by_vehicle_code; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_vehicle_code ON public.task USING btree (vehicle_code, id);


--
-- Name: task_event_by_task_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_event_by_task_id ON public.task_event USING btree (task_id, sequence);


--
-- Name: task_state_by_attention; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_attention ON public.task_state USING btree (attention, id) WHERE (attention IS NOT NULL);


--
-- Name: task_state_by_bucket; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_bucket ON public.task_state USING btree (bucket, id);


--
-- Name: task_state_by_claim_carrier; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_carrier ON public.task_state USING btree (claim_carrier, id) WHERE (claim_carrier IS NOT NULL);


--
-- Name: task_state_by_claim_end; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_end ON public.task_state USING btree (claim_end) WHERE (claim_end IS NOT NULL);


--
-- Name: task_state_by_claim_redirect; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_redirect ON public.task_state USING btree (claim_redirect) WHERE (claim_redirect IS NOT NULL);


--
-- Name: task_state_by_claim_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_start ON public.task_state USING btree (claim_start) WHERE (claim_start IS NOT NULL);


--
-- Name: task_state_by_owner_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_owner_queue ON public.task_state USING btree (owner_queue, owner_rank, id) WHERE (owner_queue IS NOT NULL);


--
-- Name: task_state_by_system_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_system_queue ON public.task_state USING btree (system_queue, system_rank, id) WHERE (system_queue IS NOT NULL);


--
-- Name: task_state_by_wait_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_wait_queue ON public.task_state USING btree (wait_queue, system_rank, id) WHERE (wait_queue IS NOT NULL);


--
-- Name: task_state_by_wake_at; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_wake_at ON public.task_state USING btree (wake_at, id) WHERE (wake_at IS NOT NULL);


--
-- PostgreSQL database dump complete
--

\unrestrict gtyypkRbi4YdvF9MjWvUKJchuqtMoEWbbrvWiWstQ9pFKszADg60KRZyw5sk05L

