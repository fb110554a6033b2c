duties:
- id: d82312c58e4
  hazard: typhoon
  phase: response
  actor: 海滨市防汛防台风指挥部
  modality: must
  action: 指挥
  object: 全市防台风工作
  quote: 海滨市防汛防台风指挥部（以下简称市防指）统一指挥全市防台风工作。
  section: '2'
  confidence: '0.88'
- id: d389554ae73
  hazard: typhoon
  phase: response
  actor: 市防指办公室（以下简称市防办）
  modality: must
  action: 承担
  object: 市防指日常工作
  quote: 市防指办公室（以下简称市防办）承担市防指日常工作。
  section: '2'
  confidence: '0.82'
- id: dd335db3ca2
  hazard: typhoon
  phase: preparedness
  actor: 市防办
  modality: must
  action: 组织
  object: 防台风演练
  every: 365 d
  quote: 市防办每年组织一次防台风演练。
  section: '3'
  confidence: '0.95'
- id: de78c880fd4
  hazard: typhoon
  phase: preparedness
  actor: 市民政局
  modality: must
  action: 检查
  object: 避难场所
  every: 365 d
  quote: 市民政局在每年汛期前检查避难场所，储备食品和饮用水。
  section: '3'
  confidence: '0.96'
- id: d46ba2b0ef1
  hazard: typhoon
  phase: preparedness
  actor: 市民政局
  modality: must
  action: 储备
  object: 食品和饮用水
  every: 365 d
  quote: 市民政局在每年汛期前检查避难场所，储备食品和饮用水。
  section: '3'
  confidence: '0.82'
- id: dc91d71bcd8
  hazard: typhoon
  phase: response
  actor: 各区人民政府
  modality: must
  action: 报告
  object: 险情
  recipient: 市防办
  within: 1 h
  quote: 各区人民政府在险情发生后1小时内向市防办报告险情。
  section: '4.1'
  confidence: '0.96'
- id: dab51f91538
  hazard: typhoon
  level: IV
  phase: level
  actor: 市防指
  modality: must
  action: 启动
  object: IV级应急响应
  quote: 市防指启动IV级应急响应，向社会发布通告。
  section: 4.2.2
  confidence: '0.96'
- id: dedd8d49ffb
  hazard: typhoon
  level: IV
  phase: level
  actor: 市防指
  modality: must
  action: 发布
  object: 通告
  recipient: 社会
  quote: 市防指启动IV级应急响应，向社会发布通告。
  section: 4.2.2
  confidence: '0.94'
- id: d590fb63811
  hazard: typhoon
  level: IV
  phase: level
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  recipient: 市防办
  every: 6 h
  quote: 监测预报单位每6小时向市防办报送一次监测预报信息。
  section: 4.2.2
  confidence: '0.96'
- id: dec2b5b7080
  hazard: typhoon
  level: IV
  phase: level
  actor: 市防办
  modality: must
  action: 转发
  object: 监测预报信息
  recipient: 各区人民政府
  quote: 市防办收到监测预报信息后，向各区人民政府转发监测预报信息。
  section: 4.2.2
  confidence: '0.96'
- id: d5f28814ba1
  hazard: typhoon
  level: IV
  phase: level
  actor: 市海洋局
  modality: must
  action: 通知
  object: 海上渔船回港避风
  quote: 市海洋局通知海上渔船回港避风。
  section: 4.2.2
  confidence: '0.96'
- id: d9ec9e93e57
  status: checked
  hazard: typhoon
  level: IV
  phase: level
  actor: 市水务局
  modality: must
  action: 巡查
  object: 海堤和水闸
  within: 2 h
  quote: 市水务局巡查海堤和水闸。
  section: 4.2.2
  confidence: '0.96'
- id: de80455ef48
  hazard: typhoon
  level: III
  phase: level
  actor: 市防指
  modality: must
  action: 启动
  object: III级应急响应
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  confidence: '0.95'
- id: d67a1416749
  hazard: typhoon
  level: III
  phase: level
  actor: 市防指
  modality: must
  action: 主持召开
  object: 会商会议
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  confidence: '0.96'
- id: deab1c18cd9
  hazard: typhoon
  level: III
  phase: level
  actor: 市防指
  modality: may
  action: 派出
  object: 工作组
  quote: 市防指启动III级应急响应，主持召开会商会议，视情派出工作组。
  section: 4.3.2
  confidence: '0.96'
- id: db6e9d654ac
  hazard: typhoon
  level: III
  phase: level
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  recipient: 市防办
  every: 3 h
  quote: 监测预报单位每3小时向市防办报送一次监测预报信息。
  section: 4.3.2
  confidence: '0.96'
- id: dfdf52622dd
  hazard: typhoon
  level: III
  phase: level
  actor: 市海洋局
  modality: must
  action: 核查
  object: 渔船回港情况
  within: 12 h
  quote: 市海洋局在12小时内核查渔船回港情况，并向市防办报告核查结果。
  section: 4.3.2
  confidence: '0.96'
- id: df1ab2f4e2a
  hazard: typhoon
  level: III
  phase: level
  actor: 市海洋局
  modality: must
  action: 报告
  object: 核查结果
  recipient: 市防办
  quote: 市海洋局在12小时内核查渔船回港情况，并向市防办报告核查结果。
  section: 4.3.2
  confidence: '0.89'
- id: db48ecfb2fd
  hazard: typhoon
  level: III
  phase: level
  actor: 渔船
  modality: must_not
  action: 出海作业
  quote: 渔船不得出海作业。
  section: 4.3.2
  confidence: '0.95'
- id: d8c7c7b298a
  hazard: typhoon
  level: III
  phase: level
  actor: 市住房城乡建设局
  modality: must
  action: 加固
  object: 塔吊和户外广告牌
  quote: 市住房城乡建设局加固塔吊和户外广告牌。
  section: 4.3.2
  confidence: '0.96'
- id: dc80fd704da
  hazard: typhoon
  level: III
  phase: level
  actor: 市民政局
  modality: must
  action: 开放
  object: 避难场所
  quote: 市民政局开放避难场所。
  section: 4.3.2
  confidence: '0.95'
- id: dfd72fb86c7
  hazard: typhoon
  level: II
  phase: level
  actor: 市防指
  modality: must
  action: 启动
  object: II级应急响应
  quote: 市防指启动II级应急响应，发布人员转移指令。
  section: 4.4.2
  confidence: '0.96'
- id: dd42af3ff34
  hazard: typhoon
  level: II
  phase: level
  actor: 市防指
  modality: must
  action: 发布
  object: 人员转移指令
  quote: 市防指启动II级应急响应，发布人员转移指令。
  section: 4.4.2
  confidence: '0.96'
- id: d48da0b450d
  hazard: typhoon
  level: II
  phase: level
  actor: 监测预报单位
  modality: must
  action: 报送
  object: 监测预报信息
  recipient: 市防办
  every: 1 h
  quote: 监测预报单位每1小时向市防办报送一次监测预报信息。
  section: 4.4.2
  confidence: '0.96'
- id: d289a752840
  hazard: typhoon
  level: II
  phase: level
  actor: 各区人民政府
  modality: must
  action: 转移
  object: 低洼地区居民至避难场所
  quote: 各区人民政府在台风登陆前6小时将低洼地区居民转移至避难场所。
  section: 4.4.2
  confidence: '0.90'
- id: def3d3e1df7
  hazard: typhoon
  level: II
  phase: level
  actor: 市教育局
  modality: must
  action: 通知
  object: 全市学校停课
  quote: 市教育局通知全市学校停课。
  section: 4.4.2
  confidence: '0.96'
- id: d979dc48952
  hazard: typhoon
  level: II
  phase: level
  actor: 市公安局
  modality: must
  action: 封闭
  object: 跨海大桥
  condition: 当跨海大桥风力达到10级时
  quote: 当跨海大桥风力达到10级时，市公安局封闭跨海大桥。
  section: 4.4.2
  confidence: '0.96'
- id: d3b7ac50bbd
  hazard: typhoon
  level: I
  phase: level
  actor: 市防指
  modality: must
  action: 启动
  object: I级应急响应
  quote: 市防指启动I级应急响应，必要时请求驻地部队支援。
  section: 4.5.2
  confidence: '0.96'
- id: d799894f870
  hazard: typhoon
  level: I
  phase: level
  actor: 市防指
  modality: may
  action: 请求
  object: 驻地部队支援
  quote: 市防指启动I级应急响应，必要时请求驻地部队支援。
  section: 4.5.2
  confidence: '0.96'
- id: dbe68ba5012
  hazard: typhoon
  level: I
  phase: level
  actor: 市交通运输局
  modality: must
  action: 停运
  object: 公交和轮渡
  quote: 市交通运输局停运公交和轮渡。
  section: 4.5.2
  confidence: '0.96'
- id: de580edad0f
  hazard: typhoon
  level: I
  phase: level
  actor: 市水务局
  modality: must
  action: 做好
  object: 防台风工作
  quote: 市水务局按照本预案4.2.2条规定做好防台风工作。
  section: 4.5.2
  confidence: '0.96'
- id: da3fb60d3b6
  hazard: typhoon
  level: I
  phase: level
  actor: 市消防救援支队
  modality: must
  action: 搜救
  object: 被困人员
  quote: 市消防救援支队搜救被困人员。
  section: 4.5.2
  confidence: '0.96'
- id: df4bc3b0ece
  hazard: typhoon
  phase: recovery
  actor: 各区人民政府
  modality: must
  action: 报告
  object: 灾情
  recipient: 市防办
  within: 24 h
  quote: 各区人民政府在应急响应结束后24小时内向市防办报告灾情。
  section: '5'
  confidence: '0.88'
- id: dbae7d26698
  hazard: typhoon
  phase: recovery
  actor: 市供电局
  modality: must
  action: 抢修
  object: 受损线路
  quote: 市供电局抢修受损线路，恢复供电。
  section: '5'
  confidence: '0.96'
- id: dd696adc9aa
  hazard: typhoon
  phase: recovery
  actor: 市供电局
  modality: must
  action: 恢复
  object: 供电
  quote: 市供电局抢修受损线路，恢复供电。
  section: '5'
  confidence: '0.96'
- id: de429c49ea5
  hazard: typhoon
  phase: recovery
  actor: 市防办
  modality: must
  action: 组织
  object: 总结评估
  quote: 市防办组织总结评估。
  section: '5'
  confidence: '0.96'
unread: []
groups:
- name: 监测预报单位
  members: 市气象局; 市水文局; 市海洋局
  quote: 监测预报单位包括市气象局、市水文局和市海洋局。
merges:
- name: 市防指办公室
  into: 市防指办公室（以下简称市防办）
  why: spelling
- name: 海滨市防汛防台风指挥部
  into: 市防指
  why: abbreviation
- name: 市防指办公室
  into: 市防办
  why: abbreviation
- name: 报送
  into: 报告
  why: synonym
terms:
- name: 市防指
  type: agency
- name: 市防办
  type: agency
- name: 报告
  type: verb
- name: 各区人民政府
  type: agency
- name: 监测预报信息
  type: information
- name: 启动
  type: verb
- name: 市民政局
  type: agency
- name: 监测预报单位
  type: agency
- name: 市海洋局
  type: agency
- name: 市水务局
  type: agency
- name: 市供电局
  type: agency
- name: 避难场所
  type: place
- name: 组织
  type: verb
- name: 发布
  type: verb
- name: 通知
  type: verb
- name: 社会
  type: agency
- name: 渔船
  type: agency
- name: 市住房城乡建设局
  type: agency
- name: 市教育局
  type: agency
- name: 市公安局
  type: agency
- name: 市交通运输局
  type: agency
- name: 市消防救援支队
  type: agency
- name: 全市防台风工作
  type: matter
- name: 市防指日常工作
  type: matter
- name: 防台风演练
  type: matter
- name: 食品和饮用水
  type: resource
- name: 险情
  type: information
- name: IV级应急响应
  type: matter
- name: 通告
  type: information
- name: 海上渔船回港避风
  type: resource
- name: 海堤和水闸
  type: place
- name: III级应急响应
  type: matter
- name: 会商会议
  type: matter
- name: 工作组
  type: resource
- name: 渔船回港情况
  type: information
- name: 核查结果
  type: information
- name: 塔吊和户外广告牌
  type: resource
- name: II级应急响应
  type: matter
- name: 人员转移指令
  type: information
- name: 低洼地区居民至避难场所
  type: place
- name: 全市学校停课
  type: place
- name: 跨海大桥
  type: place
- name: I级应急响应
  type: matter
- name: 驻地部队支援
  type: matter
- name: 公交和轮渡
  type: resource
- name: 防台风工作
  type: matter
- name: 被困人员
  type: people
- name: 灾情
  type: information
- name: 受损线路
  type: resource
- name: 供电
  type: matter
- name: 总结评估
  type: matter
- name: 指挥
  type: verb
- name: 承担
  type: verb
- name: 检查
  type: verb
- name: 储备
  type: verb
- name: 转发
  type: verb
- name: 巡查
  type: verb
- name: 主持召开
  type: verb
- name: 派出
  type: verb
- name: 核查
  type: verb
- name: 出海作业
  type: verb
- name: 加固
  type: verb
- name: 开放
  type: verb
- name: 转移
  type: verb
- name: 封闭
  type: verb
- name: 请求
  type: verb
- name: 停运
  type: verb
- name: 做好
  type: verb
- name: 搜救
  type: verb
- name: 抢修
  type: verb
- name: 恢复
  type: verb
source:
- id: part 1 of 1
  format: stormplan-review 1
  note: The plan as it was read. Leave this as it is.
  data: zpcom2xdnoakeo6voaeq2awmddbrrqbgya44hniqlpb3xmvv3rn6xndwehffvpooco4457rnzkszlgo4louczeeb2s7yy7c4eet2idpqaqgijbeifskiqhfuefrqfs7nftrfckvnjvnfff5zdvfkkvexsz3wo5bmejjjkssrksvklvj2hgpotgpn3vo23b46hcyz734j4j53373633xxszuh2hbyldfydz5vpohti6ojwvytm63vkzwrxso65tkzga62kncpmrvlg3ledl7374o7fx4dtmnu6vf72plvoszpvp5iwx67kvkqk7zi4k42v4vd3l2n6otzbnlvcl3vic73ey25nllsjww5u33n7tvmwusjn62raehnx2pb23ttct43z2pjqwqhgzcmfis7u7dagikfmjl3uozqd7cknxn542rfiow3wxxit3glmtcss7st7rdg2izzxqmerliodsuts6it2og7fh7enxtxdqwhnj7cefjyt4povss7dky4u5rxh7pgqtgpb6tjftjyeszrhsdbi6opr2sx7zkhpwp77rzkhv6637kkbhfov6v33lim6msq2sx3ruj5zjwzzyb4ui2ri2nlvwvstwblbs3nqynwap7ldkcc36rlxl4upsvughgjahsl6ipdbjefeiy66xaselpahfyrg37fboaqcarmuudp5fzuqrfi63ovow3ovdj6gtesoaw2ialvnjonmtvxygovnktjqmj6uisbnf2o3vnvbhn6inthzajh3qjx5hhn5x7ecxsklqjxznw3cjbjpmnpbevjbjhyqwkfzfznafay36pyqsp65dcdirgzntrcxkgnj432nz63yxw5myfpbqsgpw5qkvx65odgf6gpybx4zawibzzr7lyi4v2cmn66otcw2ftwjp5fp3sydp73v6p75s7l5556ug4upleigevlkxhb6pwisxrintaclpeaeg4ebxcjrl474wakq2jmhgurjlmxwyifznyllnwvzlzargqajq2rkdebxdyrrnbyhillwmltiapf6vxjghc7dpg5u2ee5de3nl3ha4l5jene23m4j435b3muchizisaod4wqi3dfktu63qans7lryk3xv5ssdvxu6xu42uxtkkyxxmzzhu3jahe62zsocdbs463b7bxe7hpc6bhontpbhqsdbqdqcdbbjwgccseiafggeokftbmzyfberflsyqkd3sw4m6viyjra6jhjet24dzf4esk33mhx2ixy7e3axtyxerhvhqxoxm6poef42eyk7ftujhi5rsasq7l7ww6vn3skugju3atmoydm5gnnbl3ubes5timpwwllnlcmkhvtkpk56jwdp7ppjbk44kuqrgxch5w5zahqykx5xw7pkjsptm6c7hud637yfnn46shpaujej35osmgptk7km7nyjdw43vncvhjpnurfdxbe5qrfklfskuvbnslfxbvwg4ufcgx2tkstnemkhib5jdo2mk5w57ypntfuidtymlq56qdp5fli4pk7bl6ycvuozyv752pih7co3vpplf6j7yoml43azko62jiy4ti772f6s4nf2tblbzbku3ndetodkcscityg5eyprwbuatnhbqtzk44wcuqxzb5dvdnbbuf4l34dmcy7h64epcu3cwfieycwh4nza47r2eq4ck5cqy2kcrrlq26cnzizxcph3n7oth7tsmvzg6a2ds2ryw6radnxi6lba4o65lg2ayatbn5ok55ehpq7julu7xz3edo3xdzctu4d26zoe4lpw5bfsdw6ufrjo6uwlmnnphnddlf6boluljk4czhgnydkv22omlj5bdqfgwf3xcnxph3xboolagvuovne32revpav5a2ae3nbnyjlfunghdl4axxphirctsiahxuqs644o5a7dnm3ya4hg4dvnddden7ubuxd4a7nvmpdfsgnope6h7hfvogh2we3pj6hh4tbvzpos2cxfv46y4kliwmuhx3lk7ywvu4mbxamav6jehfrjxav2wobnd2o4phovtqkfskdf4xear5jislrnggios6fil2524jngsht3twll3clegzbnltd22rqb2zsa6sn5argr5uxfldoevhorzgpsc3tbeunfnqt6euigi4e3tfj3xrvqen7dbbrcsrwrbkp24e4hjf7qlv3daykqpkpczdel3ifbnqden7auznwyth6lo3qxinpcsecq4ijgd56rn2dwl6dz7cog36l7ma3y5ducob3koextlj33hwtxi5owqqrw6lzdt6g7ztkbi7evxf2q5or7nvxes3kp4j4bvbvfaz5t6zf72ceaeczh7obqk64fu6moyk4dcgp6jkymjjqxp5q6ck36qimrp5e6zxog7yqg2dtzg73lzmgtz37f75nrr7el5kbpcsg6kyc7rjqytg2nmbd5nh4mtt477qlzw6ympdptd3qvso7hj6iy3fzlsvykyetofwrtnttl4em723u62fp2iz3efcat3i674ymz673ctzyqfkiwr7cqgyvffddgenwvntdfz6zqqegb4ty2muknphv3q72xu6ydrsvmkn7e34q2xqpq24tzuajpn3bnsadsr4h62cwc6afjot6pl7jk5d7ekjwsxxmnvhoc6fnxhhr62oqn5i5psivsdclrimmsi4t3z6pqsdqb2m7kjnioswgpmaw574wiwhfcquieugobnbm2ihhqqavjjs4xhxknebnsgszbeunipywym5icsjsr4gaymadz6tczcvdc7decnjgf57l5mnokppypwvfci5orujglca2jevm6ovpw65y2bofmmqpbixrmrzjzmg7r3z57egokc2bqdkkmk4gih2baevbuwxmko5jmvor33kmhmpvhymrtwwcn27gxq7vlljbivbrqg2t7c7zn4hip2tysx2wdmwuhzovt3nybgynxczyh3n62aummkf2it2n5avbvq5vrgojyya4w2p2dusr6ribf5ckwftdjjmocylbunebuxlatc54t65mwuclsgsyretgogja3relqxdteqco4ip3qxkgqvctrhfkbtjlcgjtcbm65fwhhtvpb2umjwpd5n4dsg5hvyjkrrg5hn5ar7v46tiptokckhhdos4hrtpmh7vapaastcexxy7rx4kihiw6itzm5ac7qfdspbhn5yodocopgd3s4uviczyuvuwadorttlqf773dt6ph34ix5gnbqr3e7pu3p77gsspo3tcvboasbqecdsllsmgxl4qfq7kfyh625rk6nfwucgm5qqr5lodmwzc2h7ssy3i7wjhub4gb6f5gqpr3orhg23gz3f547hhdwqvxp2dldriparxl67773776pzenf4bxnp5snig664fymssqnx2bzw6j347gym5l7gz32lqoppr74rixrnn2zcloruxq6zkoj2jlxvy6l4isrh74ur63qjrwr5skmf4m4fpkis3d2lhlfbnmffpucfwr4g3c4i6zsghamy6rfeka4ccoxz5b3r5hgzxlhtkzyhh4it3gigsnub4o37jmnjvqcnvih2xcuxzddoqj5i5jnwo2ki5wm7c6na7waugi36vkaefsfxccooglwijkcby6tn6ldu4ocekihr4hchhqctorxlnnrdl2ei6ek6dzpvjwicjuio47znbumb7lsgaja26dftgydshgtooklsoeo362bwvmgjvow5s342qgdlscmh7io5hwnpy6a7v2iwzste63vkqnzrvx24ygovai4gmqvzmadohwpnu4inaybydufuv4cr2dvewfndcn4cmp556d5cvgloco33wmg4f3w3gm75ni6n4vjkijzclypurekfghwfmhehboizgpf73gnejj46hquexhoc634c2ij37aqqlfthcsslrumugwxavwbcvwmkczaowccivmkmiz5e2czuq3dtdzlh3lq2uza4rkweepyrqrgkp3vnipfmjywrfvub2wg6onwiynnxmz525sldo4yhl566wrsn3mdwhgk2vtvnimlpq5y7lg4h4xftt3ttzavrzrtl2sdc7y4pzkkf5ojjfiujn2i7k6555ahh37sau4itycuqijqvrqa7ur7aajulm3w5k6xmzymyqqmtwzqvlsacytuqqkg54xi2osjxvbjfwrinqteq3ne54zr2q7xtg7dhfhevbp7mksruxahxklu6mjpgxqk52qel2in7emnwkitbmiw35r6iclutiuu4n7au55d37paktx557h57s564dbrp6wrxj3zlbrtc64ygbjunovpikvj2ixgdn43k57nufxg5qihnejc5ylpmogcdr6vcr4umbgkzlamq7ulxt6u2k27jqb5mntx2i5vhqsxvvf6igwwone5lthdymdcihmuxfwe4xeffudqnhgtpvhrdzomneeexsymheuymrpsw7wd6ktxunc7dgxizrfc4femjhmnbzeczrmpxygb4w4q75sphagbxso4o7o5fjeweobkqwkuqidhlkbeo242q6jsom65tjnjqmnihrvrnq4fzarptap7lla544ftbw4hrhgk54ux6e62x7gnjgbw6jd5ubytihvzqbljhhjjsst4uixlpydqe2cnyxk7s6pcduuvn34uitl4utgqy2ed47k4lo3qqfub22ebuekb77o43ytx5a7o5bcw25qzdxusytwbrudq5djss47mq5gomzqerwdrce7spkv7m5kuog7s6ieasvak4uakur24jssdrjwwhkxkieqt3h3b4btqh7wpsvk3z4gojwpzky3hevh7cre3zkx4o5e6bbhjmaabospa4q3caf3ezgxdke5r63yragzrvjpg6vphkycvqkqgoaapn6ak2urqg3z2pgby2f6wh3jmmaogu2mmpuoaidtc44xqy276nnbl5xtl6vsoctfv656wk255xnhto7ebmptpnitjxahbb3mqnbdt6qylbyshhz7qfw6r46agkhly32myavp5uo6cs6q335isfmm23lr6k6ikdzm5dn62zs32r7qo6a7v52cir4tvgs7heetrr7cacjtdhwwv5hgnbmdwxuk6l3un63rpc6v42dezpsdvwez2z5v6bzfkdwkshodcyve4z4veqjocks7qypgzu2z6taojjr3yw6tnz2vlfxtx3blwcnhekz4yaa3ptoyru3rgsxwiktzazlgfqn4kalqjm63ucq4xulcfl6l5u5s7lw4iyluqq5n5ckamz7axtbh6qzzc3dnb2eog6tjpjzazfgbbawsieau3qoj5vx4tthxmtxf2tfw67iryrh4tq5lruanig7n4gcga5gpqyingvtjml7iengxau2inursswya5eihndlrabyhgxwtfnxyiklovouaq3xabyaq6emow54ks7ljxsysaixlmr7yna5xhgtz22fza2eyurui6nrakritixwrjwa3mmyivlx5oangcoftpwolvxsorbx7pgzphdmf2ntdbknh6amn2dcb6sqsuv5pj2zhtwb6whbly4rrcc2gojebjsipiyezcjewe3pybkdkaknkh7py3wz4juuer2xqf2ukkw6qla5pcls5e4z5vhc55zdz57pvko2oewjmspilbjhaf7d5fp76d7c774p6tvdao5he25nwvmuaileukb6tlsbzw2rzcc2a2jfydnolra2ah4qxqfufpanttehrvzcrmwia7qxawqno64jlh6d6zn52jia3x72u7t62wpuoihwrqggzp6wen6zycbjfwe7j32m6qkcur3a7ypizpl4b4lkn7qhgqfwgw4gdoemngvdq7k4naurkqieiwbyvzzoa3kd7s5van3jtyggei73kaco75b7iccmewhcqxrece2elchhm2nccy3qkltqubf6jfi2nmd6ggavokcngjrqgg4ezf7myei4t4yquheup4ywiohsu4iqrhncdhkkqkoqdqovuxzltyiivncgkd6bafmxqdsaie2yemb24asfiupglpx6n7srs36kkwnpu7yn7pwhowsok4jr3mw2pqhymcfq4ogauzg3qqlalqwnbsjjb74hajgpyawfbxomznyvytr5s4out5hlbtb5jzqway62rwqlg7z5q5r7ioynppbxezgng5hgrhbbnmxuppn33ns6rq24rqt6zdg7bv6th6tyjwrqids4l6qx3rudyysjmh4velq4tsml4ikirzlva7njwybqusomegs4ubfwcpih7oijth74gcoule74umrt7jeuspoif7vkicbx5rc6wgajciwenc2ogiz7tsccsb4apkrgty4y47ajgpthwzbxmdz3kwgp2w4ejo4m4pvsmurgdrmviuq4uf7ohd2znbsnsqqhjgpsq5im3lsfe3six6illrraongxrc6jrrzqe3huerzed7guyohsywilbhnjtmqxye5kzxaxqxtae6kbgbbt3iwadrqmbwxfm74qcmtxaqcqa7fg6asfpuigp2qcn2dz6me3pmyyphamhcx22mm5rdjwofqfqecvr6r6is7id3g7vwjalzxavbhp7ktm4twybxfozxvzghalkw2tadz66ogy7cmcmjditqxsm4hpahdttl3ibzglficnkkbszvmv6a3xelg2btc6lylmefaov4rzdsuiufb7b4fcddt4gfcoyjzyayu25hrcikzsmhfita3dvceufafohp4xtuvwrn6task4oad2qidqtyhicfwxtlsublw4zqc4x6cgmfqoauwdvlyhf2doy2a3v6a7zojtgqrx5aw2mu77mvu7otrj7dkql44ov75muv77hw3yazgiu2cndslsuy3hqrqd2rrzi6lch4xaero7dzoqcbmsqripalddmxszuncjybamb6hlqlpvguy3vrutsg6rcoiewufs3ikrvtevaabvbhgvtih22rq6ggidxlxvixgzoh556lhivx7ftj34ogtsj4jg25qd5irb67kb7seesv4afqqgkpfmb3f7qey7soiey4yomu66da7rgifwifq6podeye4lm7hqhvgmvkffcbnasv45f4ghbthyqndixyo5jh33xqp3h4kfnrdvrfhrpqub5ukfutaw3rl2xbgrpwad5673yqf67qmgb7zlbkh654xkptiqh5he4dbrrpslihhcid7nmfo7kwzo5yb4ntcx3hulya25h6xkmozoax2snpjqff2xggig25koi4c3zpjducmv6tqtdva7ly744azlezt6scsja433kirdvgwh7ladc4ecfbhc3zx5v6pyk6j726yyjgyh3apqkwfpmgvoh5yu2yf73denqaczidqdgoscexrpyp3bj5qkizzcm6tgfwoaeet76os7lcw5pve6gbtci5unoze4samxmve7obywh42dw5axu2xcbxzd6ousjqqza4ct7ulqlovcm6mrat5qizc3sbg7fjiwk5d7mp7fscpib65ct5vvyptousp6xmepvzeb5ckqx7ucjf6vcd6j5umgb7hczkupxs7kjspjsezforinkpucmkbmuzy6uaiy65dyyp5ker47fmhtqx6czqklx7rvp5yznptjwt6xfisezqhdrv6apzgp7xrszfs55sfmw4uc6fxi2pe37bae4m4wvg3rlxapr4wp66odn6kg2pt6u23kz5opzp6aevwl37m
