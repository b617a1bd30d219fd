package importer_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"shangmen/internal/app/apptest"
	"shangmen/internal/backoffice/importer"
	"shangmen/internal/base/actor"
	"shangmen/internal/base/geo"
	"shangmen/internal/base/id"
	"shangmen/internal/base/paging"
	"shangmen/internal/infra/db/dbtest"
)

func estates(w *apptest.World) office   { return office{w, importer.Estates, actor.Platform} }
func customers(w *apptest.World) office { return office{w, importer.Customers, actor.Platform} }

const someEstates = "区县,小区,别名,坐标\n西湖区,翠苑一区,文一路50号/翠一,\"120.12,30.29\"\n拱墅区,,,120.14，30.32\n拱墅区,大关东苑,无,\n"

// book spells a customer and each of their addresses.
func (o office) book(phone string) string {
	o.T.Helper()
	file, err := o.Accounts.Caller(o.T.Context(), actor.Platform, phone)
	o.Must(err)
	notes, err := o.Accounts.CustomerNotes(o.T.Context(), actor.Platform, file.ID, paging.Request{})
	o.Must(err)
	text := fmt.Sprintf("%s %s", file.Name, file.Level)
	for _, a := range file.Addresses {
		text += fmt.Sprintf("; %s %s|%s %v,%v %s", a.Name, a.Area, a.Detail, a.Lng, a.Lat, a.Accuracy)
	}
	for _, note := range notes.Items {
		text += "; " + note.Note
	}
	return text
}

func TestEstates(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := estates(w)
		if r := o.imports(someEstates, 3, 0, 0); !slices.Equal(r.RowsWith(importer.RemarkNoPosition), []int{4}) {
			t.Errorf("got %+v", r)
		}
		o.imports(someEstates, 0, 0, 3)
		r := o.imports("名称,别名,经度,纬度\n翠苑一区,翠苑1区南,120.121,30.29\n", 0, 1, 0)
		if was := (importer.Values{"aliases": "文一路50号|翠一", "lng": "120.12"}); !maps.Equal(r.Rows[0].Was, was) {
			t.Errorf("got %+v", r.Rows)
		}
		o.refuses("小区,坐标\n甲苑,\"30.2,120.1\"\n乙苑,120.1\n丙苑,116.4 39.9\n丁苑,120.1 30.2\n丁苑,120.2 30.2\n戊苑3幢,\n",
			"2 坐标 coordinates_swapped", "3 坐标 import_not_position", "4 坐标 estate_far", "6 坐标 import_disagrees", "7 小区 estate_name_numbered")
	})
}

func TestAFirmsOwnListOfCustomers(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		o := customers(w)
		estates(w).imports(someEstates, 3, 0, 0)
		const file = "客户资料\n客户姓名,联系电话,区县,小区,楼栋,单元,房号,坐标,等级,备注\n" +
			"陈女士,139 0000 0001,西湖区,翠一,3,2,501,,VIP客户,有猫\n" +
			"陈妈妈,13900000001,,大关东苑,,,8-101,,,有猫\n" +
			",,,大关东苑,,,81-01,120.15 30.31,,\n" +
			"刘先生,0571-88886666 13900000002（女儿）,,不知名花园,1幢,,,,,无\n" +
			"周阿姨,13900000003,,,,,,,,\n" +
			"合计,3\n注：请勿外传\n"
		r := o.imports(file, 5, 0, 0)
		want := map[importer.Remark]int{"approximate": 2, "unplaced": 1, "no_address": 1, "several_phones": 1, "continued": 1}
		if !maps.Equal(r.Remarks, want) || !slices.Equal(r.NoteRows, []int{9}) {
			t.Errorf("got %v, and notes in %v", r.Remarks, r.NoteRows)
		}
		for phone, want := range map[string]string{
			"13900000001": "陈女士 vip; 陈女士 西湖区翠苑一区|3栋 2单元 501 120.12,30.29 estate; 陈妈妈 拱墅区大关东苑|8-101 120.14,30.32 district; 陈妈妈 拱墅区大关东苑|81-01 120.15,30.31 ; 有猫",
			"13900000002": fmt.Sprintf("刘先生 standard; 刘先生 不知名花园|1幢 %v,%v city; 0571-88886666 13900000002（女儿）", w.City.Centre.Lng, w.City.Centre.Lat),
		} {
			if got := o.book(phone); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
		o.imports(file, 0, 0, 5)
		dbtest.Exec(t, w.DB, "UPDATE addresses SET preference = 1 WHERE detail = '8-101'")
		o.imports(file, 0, 0, 5)
		dbtest.Exec(t, w.DB, "UPDATE addresses SET preference = 0")

		r = o.imports("姓名,手机,地址,坐标,等级\n陈小姐,13900000001,西湖区翠苑一区3栋2单元501,120.125 30.295,常客\n陈妈妈,13900000001,大关东苑81-01,120.16 30.31,\n", 0, 1, 1)
		if was := (importer.Values{"name": "陈女士", "level": "vip", "lng": "120.12", "lat": "30.29"}); !maps.Equal(r.Rows[0].Was, was) || r.Remarks["position_kept"] != 1 {
			t.Errorf("got %+v", r.Rows)
		}
	})
}

func TestAnAddressIsNotAddedAgainOnceItsEstateIsSaved(t *testing.T) {
	w := apptest.New(t)
	file := "姓名,手机,地址\n"
	for _, address := range []string{"浙江省杭州市西湖区翠苑一区3幢501", "文一路50号4幢101", "西湖区文一路50号翠苑5幢", "翠一 6-302", "拱墅 大关东苑小区 7幢", "拱墅区上塘路8号", "老地方"} {
		file += "甲,13900000001," + address + "\n"
	}
	customers(w).imports(file, 7, 0, 0)
	estates(w).imports(someEstates, 3, 0, 0)
	customers(w).imports(file, 0, 0, 7)
}

func TestCustomersCells(t *testing.T) {
	w := apptest.New(t)
	for cell, want := range map[string]string{
		"+86 139-0000-0001": "13900000001", "13900000001/13900000002": "13900000001", "139 0000 0001 139 0000 0002": "13900000001",
		"88886666、１３９０００００００１": "13900000001", "王姐13900000001": "13900000001", "+8613900000001;+8613900000002": "13900000001",
		"13900000001转1234": "", "13900000001-1234": "", "1390000000/13900000002": "", "139000000012": "", "0571-88886666": "",
	} {
		r, _ := customers(w).try("name\tphone\n甲\t"+cell+"\n", true)
		if want == "" && r.Rejected != 1 || want != "" && (len(r.Rows) != 1 || r.Rows[0].Values["phone"] != want) {
			t.Errorf("%q: got %+v %+v, want %q", cell, r.Rows, r.Problems, want)
		}
	}
	for cells, want := range map[string]string{
		"西湖区,翠苑一区,西湖区翠苑一区3幢501室,,501": "西湖区翠苑一区3幢501室", "西湖区,,,1,11栋旁": "西湖区 1栋 11栋旁", "无,翠苑,文一路501号,,501": "翠苑 文一路501号 501",
	} {
		if r, _ := customers(w).try("name,phone,区,小区,地址,楼号,门牌\n甲,13900000001,"+cells+"\n", true); len(r.Rows) != 1 || r.Rows[0].Values["address"] != want {
			t.Errorf("%q: got %+v %+v, want %q", cells, r.Rows, r.Problems, want)
		}
	}
	customers(w).refuses("序号,姓名,手机,地址,坐标,等级\n1,甲,13900000001,,,VIP\n2,甲,13900000001,,,普通\n3,,,翠苑,,\n4,乙,13900000002,,120.1 30.2,金卡\n5,丙,13900000003,翠苑,116.4 39.9,\n",
		"3 等级 import_disagrees", "4 手机 required", "5 等级 import_not_level", "5 坐标 import_place_of_nothing", "6 坐标 far_from_city")
}

func TestStaffOfOneCityImportOnlyCustomersOfIt(t *testing.T) {
	w := apptest.New(t)
	customers(w.OtherCity("宁波")).imports("姓名,手机,地址\n外地,13900000001,鄞州区某花园1幢\n", 1, 0, 0)
	o := customers(w).as(actor.Actor{Role: actor.Support, Cities: []id.City{w.City.ID}})
	o.refuses("姓名,手机,地址,等级\n改名,13900000001,,黑名单\n新人,13900000002,,\n", "2 地址 import_out_of_sight", "3 地址 import_out_of_sight")
	o.imports("姓名,手机,地址\n改名,13900000001,翠苑一区1幢\n", 1, 0, 0)
	if got := o.book("13900000001"); got[:len("外地 standard")] != "外地 standard" {
		t.Errorf("got %s", got)
	}
}

func TestAWorkersAddressGivesThemAServiceArea(t *testing.T) {
	w := apptest.New(t)
	o := workers(w)
	const file = "姓名,手机,家庭住址,现住址\n甲,13900000001,安徽,翠苑一区3幢\n乙,13900000002,,不知名花园\n"
	o.imports("姓名,手机,经度,纬度\n丙,13900000003,120.2,30.2\n", 1, 0, 0)
	if r := o.imports(file, 2, 0, 0); r.Remarks[importer.RemarkUnplaced] != 2 || o.worker("13900000001").NoArea {
		t.Errorf("got %+v", r)
	}
	estates(w).imports(someEstates, 3, 0, 0)
	r := o.imports(file+"丙,13900000003,,翠苑一区\n", 0, 1, 2)
	if o.worker("13900000001").Home != (geo.Point{Lng: 120.12, Lat: 30.29}) || o.worker("13900000003").Home.Lng != 120.2 || r.Remarks["area_kept"] != 1 {
		t.Errorf("got %+v", r)
	}
	o.imports(file, 0, 0, 2)
}
